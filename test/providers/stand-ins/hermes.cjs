// Stands in for the later "hermes plugins install", which has a catalog.
// A file named "install-mode" in the home makes it misbehave.
const fs = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');

const home = process.env.HERMES_HOME;
const args = process.argv.slice(2);
const name = args[args.indexOf('install') + 1];
const at = (...parts) => path.join(home, ...parts);
const mode = fs.existsSync(at('install-mode')) ? fs.readFileSync(at('install-mode'), 'utf8') : '';
fs.writeFileSync(at('install-args'), JSON.stringify(args));
console.log(`Cloning ${name}`);
if (fs.existsSync(at('.env'))) console.log(fs.readFileSync(at('.env'), 'utf8').split('=')[1]);

function publish() {
  const folder = mode === 'rename' ? `${name}-memory` : name;
  const { entries } = JSON.parse(fs.readFileSync(at('cache', 'plugin-catalog.json'), 'utf8'));
  const revision = mode === 'newer' ? 'f'.repeat(40) : entries.find((entry) => entry.name === name).sha;
  fs.mkdirSync(at('plugins', folder), { recursive: true });
  fs.writeFileSync(at('plugins', folder, '__init__.py'), 'def register(ctx): ctx.register_memory_provider(None)\n');
  fs.writeFileSync(at('plugins', folder, 'plugin.yaml'), `name: ${folder}\nversion: 1.2.3\n`);
  fs.writeFileSync(
    at('plugins', '.install-metadata.json'),
    JSON.stringify({ [folder]: { revision, catalog: { name } } }),
  );
  console.log('Installed');
}

if (mode.startsWith('switch')) fs.writeFileSync(at('config.yaml'), `memory:\n  provider: ${name}\n`);
if (mode.endsWith('fail')) {
  console.error('Error: the security scan blocked this plugin');
  process.exitCode = 1;
} else if (mode === 'wait') {
  const timer = setInterval(() => {
    if (!fs.existsSync(at('go'))) return;
    clearInterval(timer);
    publish();
  }, 20);
} else if (mode !== 'pretend') publish();
