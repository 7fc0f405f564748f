// Loaded at run time too, so it imports nothing.
const config = {
  // Compression would hold back the event stream, and saves nothing on loopback.
  compress: false,
  poweredByHeader: false,
  agentRules: false,
  // A page's code loads when it is first asked for, which keeps the idle server smaller.
  experimental: { preloadEntriesOnStart: false },
  images: { unoptimized: true },
  // `npm run types` checks them.
  typescript: { ignoreBuildErrors: true },
};

export default config;
