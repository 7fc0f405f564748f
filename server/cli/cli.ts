#!/usr/bin/env node
// Kept apart, and in syntax that old versions can parse, so that they get this message and not a stack trace.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(
    `memdesk needs Node.js 20.19 or later, and this is ${process.versions.node}. Please install a newer one.`,
  );
  process.exitCode = 1;
} else {
  void import('./main');
}

export {};
