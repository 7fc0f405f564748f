// Stands in for ByteRover's command. A file named "mode" in its working folder makes it misbehave.
const fs = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');

const [command, ...args] = process.argv.slice(2);
const text = args[args.indexOf('--') + 1];
const tree = path.join('.brv', 'context-tree', 'notes');
const mode = fs.existsSync('mode') ? fs.readFileSync('mode', 'utf8') : '';
fs.appendFileSync('calls', `${JSON.stringify([command, ...args])}\n`);
fs.mkdirSync(tree, { recursive: true });

function matching() {
  const words = text.toLowerCase().split(/\s+/);
  return fs
    .readdirSync(tree)
    .map((name) => ({ path: `notes/${name}`, title: name, excerpt: fs.readFileSync(path.join(tree, name), 'utf8') }))
    .filter(({ excerpt }) => words.some((word) => excerpt.toLowerCase().includes(word)));
}

function say(data, success = true) {
  if (!args.includes('json')) return console.log(data.result ?? data.error ?? data.message ?? 'Done');
  console.log('A newer brv is available.');
  console.log(JSON.stringify({ command, success: true, data: { event: 'thinking' } }));
  console.log(JSON.stringify({ command, success, data: { status: success ? 'completed' : 'error', ...data } }));
}

if (mode === 'hang') setInterval(() => undefined, 1000);
else if (mode === 'garbage') console.log('<html>');
else if (mode === 'refuse') say({ error: 'No provider connected. Run "brv providers connect".' }, false);
else if (mode === 'crash') {
  console.error(`Error: the key ${process.env.BRV_API_KEY} has expired`);
  process.exitCode = 3;
} else if (command === 'curate') {
  const note = mode === 'reword' ? 'Something about the user.' : text;
  fs.writeFileSync(path.join(tree, `${fs.readdirSync(tree).length}.md`), note);
  say({});
} else if (command === 'query') {
  const found = matching().map(({ excerpt }) => excerpt);
  const answer = mode === 'miss' ? `**Summary**: No matching knowledge found for "${text}".` : found.join('\n');
  say({ result: answer && `${answer}\n\n---\nSource: ByteRover Knowledge Base` });
} else if (command === 'search') say({ results: matching().slice(0, Number(args[args.indexOf('--limit') + 1])) });
else say({ cliVersion: '3.14.0' });
