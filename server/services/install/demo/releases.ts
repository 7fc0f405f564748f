import { BUILD_BACKEND, MAIN_MODULE } from './stand-in';

/** One commit: the files that it writes, with null for one that it deletes. */
export interface Release {
  message: string;
  files: Record<string, string | null>;
}

const FIRST_DEFAULTS = {
  model: { default: '' },
  memory: {
    memory_enabled: true,
    user_profile_enabled: true,
    memory_char_limit: 2200,
    user_char_limit: 1375,
    write_approval: false,
    provider: '',
    nudge_interval: 10,
  },
  agent: { max_turns: 60 },
};

const NEXT_DEFAULTS = {
  ...FIRST_DEFAULTS,
  memory: { ...FIRST_DEFAULTS.memory, prefetch_spill_enabled: false },
  agent: { max_turns: 90, restart_after_turn_timeout: 1800 },
  display: { memory_notifications: 'on' },
};

export function versionFile(version: string): Release['files'] {
  return { 'hermes_cli/__init__.py': `__version__ = "${version}"\n` };
}

export function defaultsFile(configVersion: number, defaults: object = NEXT_DEFAULTS): Release['files'] {
  const json = JSON.stringify({ ...defaults, _config_version: configVersion }, null, 4);
  const python = json
    .replace(/: true/g, ': True')
    .replace(/: false/g, ': False')
    .replace(/: null/g, ': None');
  return { 'hermes_cli/config_defaults.py': `DEFAULT_CONFIG = ${python}\n` };
}

export const FIRST_RELEASE: Release = {
  message: 'Release 0.20.3',
  files: {
    ...versionFile('0.20.3'),
    ...defaultsFile(37, FIRST_DEFAULTS),
    '.gitignore': 'venv/\n.hermes/\n__pycache__/\n',
    'README.md': 'A stand-in for Hermes Agent, made by memdesk.\n',
    'pyproject.toml': '[build-system]\nrequires = []\nbuild-backend = "build_backend"\nbackend-path = ["."]\n',
    'build_backend.py': BUILD_BACKEND,
    'requires.txt': '',
    'hermes_cli/main.py': MAIN_MODULE,
    'run_agent.py': 'import toolsets\n',
    'toolsets.py': 'TOOLSETS = ["memory"]\n',
  },
};

export const GOOD_RELEASE: Release[] = [
  { message: 'Add the session_search toolset', files: { 'toolsets.py': 'TOOLSETS = ["memory", "session_search"]\n' } },
  { message: 'Add options for recall and restarts', files: defaultsFile(38) },
  { message: 'Release 0.20.4', files: versionFile('0.20.4') },
];

/** It compiles, so Hermes's own updater lets it through. */
export const BROKEN_RELEASE: Release[] = [
  {
    message: 'Move the tool registry to a new module',
    files: { 'run_agent.py': 'import toolsets\nimport tool_registry\n' },
  },
  { message: 'Release 0.21.0', files: { ...versionFile('0.21.0'), ...defaultsFile(39) } },
];
