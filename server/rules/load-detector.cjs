// CommonJS, because only `require` can load the detector's 1 MB of models on first use from synchronous code.
// eslint-disable-next-line @typescript-eslint/no-require-imports
exports.loadDetector = () => require('jschardet').chardet;
