import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { findServer } from '../../scripts/servers.mjs';
import { freePort } from '../../test/support/free-port';
import { expect } from './fixtures';

/** Runs a server until the sandbox is removed. Gives the function that stops it sooner. */
async function start(sandbox, name, args, port) {
  const child = spawn(findServer(name) ?? name, args, { env: sandbox.env, stdio: ['ignore', 'ignore', 'inherit'] });
  const closed = once(child, 'close');
  const stop = () => (child.kill(), closed);
  sandbox.onRemove(stop);
  await expect(async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
  }).toPass({ timeout: 30_000 });
  return stop;
}

/** memdesk behind nginx with TLS, set up as the docs say. Chromium takes any name under .localhost for loopback. */
export async function serveBehindNginx(sandbox) {
  const port = await freePort();
  const address = `https://desk.localhost:${port}`;
  const server = await sandbox.serve(['--allow-host', address]);
  const folder = fs.mkdtempSync(path.join(sandbox.root, 'nginx-'));
  const certificate = '-x509 -newkey rsa:2048 -nodes -subj /CN=desk.localhost -keyout key.pem -out cert.pem';
  execFileSync('openssl', ['req', ...certificate.split(' ')], { cwd: folder, stdio: 'ignore' });
  const [, documented] = /```nginx\n([^]*?)```/.exec(fs.readFileSync('docs/always-on.md', 'utf8'));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  fs.writeFileSync(
    path.join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {}
    http {
      access_log off; ${temporary.join(' ')}
      server {
        listen 127.0.0.1:${port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        ${documented.replace('http://127.0.0.1:4747', server.origin)}
      }
    }`,
  );
  await start(sandbox, 'nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], port);
  return { ...server, address };
}

/** A real ntfy that lets in only its one user, by password or by token. */
export async function addNtfy(sandbox, password) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const config = path.join(sandbox.root, 'ntfy.yml');
  fs.writeFileSync(
    config,
    `listen-http: 127.0.0.1:${port}\nlog-level: warn\nauth-default-access: deny-all
auth-file: ${sandbox.root}/ntfy-users.db\ncache-file: ${sandbox.root}/ntfy-messages.db\n`,
  );
  const serve = () => start(sandbox, 'ntfy', ['serve', '--config', config], port);
  const manage = (command, ...args) =>
    execFileSync(findServer('ntfy'), [command, '--config', config, ...args], {
      env: { ...sandbox.env, NTFY_PASSWORD: password },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const stop = await serve();
  manage('user', 'add', '--role=admin', 'owner');
  const [token] = /tk_\w+/.exec(manage('token', 'add', 'owner'));
  async function messages() {
    const response = await fetch(`${origin}/desk/json?poll=1`, { headers: { Authorization: `Bearer ${token}` } });
    return (await response.text()).split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  }
  return { url: `${origin}/desk`, token, messages, serve, stop };
}
