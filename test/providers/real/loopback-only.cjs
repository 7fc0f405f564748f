// Preloaded into a vendor's Node program, so that it can reach nothing but this machine.
const { Socket } = process.getBuiltinModule('node:net');
const { connect } = Socket.prototype;

Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = first.host ?? (typeof second === 'string' ? second : 'localhost');
  if (['127.0.0.1', 'localhost', '::1'].includes(host)) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error(`The tests do not reach ${host}`)));
  return this;
};
