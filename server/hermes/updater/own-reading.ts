import { decodeLeniently } from '@/server/rules/encoding';
import { parseEntries } from '@/server/rules/memory/entries';
import { TARGETS } from '@/server/rules/targets';
import { describeFailure } from '@/server/system/run-process';
import { memoryFileName, MIGRATED_FILES } from '../home-files';
import { lastLine, type Toolbox } from './toolbox';

export const READ_FILES = [...MIGRATED_FILES, ...TARGETS.map(memoryFileName)];
const LOADERS = ['hermes_cli/config.py', 'tools/memory_tool.py'];

// Loading makes folders in the home and migrating rewrites it, so Hermes gets a copy. Values leave only as digests.
const SCRIPT = `
import base64, contextlib, hashlib, json, os, pathlib, pprint, sys, tempfile
given = json.load(sys.stdin)
sys.path.insert(0, os.getcwd())

def digests(data, prefix=""):
    found = {}
    for key, value in data.items():
        if isinstance(value, dict):
            found.update(digests(value, f"{prefix}{key}."))
        elif value is not None:
            found[f"{prefix}{key}"] = hashlib.sha256(ascii(pprint.pformat(value)).encode()).hexdigest()
    return found

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, contextlib.redirect_stdout(sys.stderr):
    os.environ["HERMES_HOME"] = home
    for name, content in given["files"].items():
        file = pathlib.Path(home, name)
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(base64.b64decode(content))
    from hermes_cli import config
    from tools.memory_tool import MemoryStore
    reading = {"values": digests(config.read_raw_config()), "inEffect": digests(config.load_config()), "unloaded": [], "blocked": []}
    store = MemoryStore()
    with contextlib.suppress(UnicodeError):
        store.load_from_disk()
    for target, entries in given["entries"].items():
        loaded, prompt = "\\n".join(getattr(store, f"{target}_entries")), store.format_for_system_prompt(target) or ""
        for entry in entries:
            if entry not in prompt:
                reading["blocked" if entry in loaded else "unloaded"].append(entry)
    if given["migrate"]:
        config.migrate_config(interactive=False, quiet=True)
        reading["migrated"] = digests(config.read_raw_config())
print()
print(json.dumps(reading))
`;

/** A digest of each value, by its dotted key. */
type Digests = Record<string, string>;

/** What the install's own code makes of a profile's files. */
export interface Reading {
  /** The values that config.yaml sets. */
  values: Digests;
  /** The same with the defaults merged in. */
  inEffect: Digests;
  /** The values that the file sets once this release has migrated it. Only when that was asked for. */
  migrated?: Digests;
  /** Entries that are in the files, and that Hermes does not load. */
  unloaded: string[];
  /** Entries that it loads, and keeps out of the prompt. */
  blocked: string[];
}

/** `files` are some of `READ_FILES`. A string says why Hermes failed. Undefined means that it has no loaders to ask. */
export async function askHermes(tools: Toolbox, files: Record<string, Buffer>, migrate = false) {
  const { python } = tools.install();
  if (!python || !LOADERS.every((name) => tools.has(name))) return undefined;
  const present = Object.entries(files).filter(([, bytes]) => bytes.length > 0);
  const entriesIn = (bytes?: Buffer) => (bytes ? parseEntries(decodeLeniently(bytes)) : []);
  const input = JSON.stringify({
    migrate,
    files: Object.fromEntries(present.map(([name, bytes]) => [name, bytes.toString('base64')])),
    entries: Object.fromEntries(TARGETS.map((target) => [target, entriesIn(files[memoryFileName(target)])])),
  });
  const result = await tools.run(python, ['-B', '-c', SCRIPT], { minutes: 5, input });
  return result.ok ? (JSON.parse(lastLine(result)) as Reading) : describeFailure(result);
}

/** The keys of `before` whose values are different, or gone, in `after`. */
export function changedKeys(before: Digests, after: Digests): string[] {
  return Object.keys(before).filter((key) => before[key] !== after[key]);
}
