import nextVitals from 'eslint-config-next/core-web-vitals';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.{ts,tsx}', 'test/**', 'e2e/**', '*.config.ts'];

/** What each folder of server/ may import from it, besides itself. */
const LAYERS = {
  rules: [],
  system: ['rules'],
  hermes: ['rules', 'system'],
  storage: ['rules', 'system'],
  providers: ['rules', 'system', 'hermes'],
  models: ['rules', 'system'],
  services: ['rules', 'system', 'hermes', 'storage', 'providers', 'models'],
  api: ['rules', 'system', 'services'],
  mcp: ['rules', 'system', 'services'],
  cli: ['rules', 'system', 'services', 'mcp', 'api/http-server.ts'],
};

/** A feature may import only those in later rows. A lower one tells a higher one through `feature.ts`. */
const FEATURE_ROWS = [
  ['home'],
  ['demo', 'erase', 'notifications', 'service'],
  ['install'],
  ['doctor'],
  ['checkup'],
  ['agents'],
  ['pending', 'providers'],
  ['sessions', 'skills'],
  ['memory'],
  ['profiles', 'settings', 'meaning', 'access'],
];

const featureZones = ['./server/services', './server/rules', './components']
  .flatMap((root) =>
    FEATURE_ROWS.flatMap((row, index) =>
      row.map((feature) => ({
        target: `${root}/${feature}`,
        from: FEATURE_ROWS.slice(0, index + 1)
          .flat()
          .filter((other) => other !== feature)
          .map((other) => `${root}/${other}`),
        message: `${feature} may import only the features below it. See docs/architecture.md.`,
      })),
    ),
  )
  .filter(({ from }) => from.length > 0);

const zones = [
  ...featureZones,
  ...Object.entries(LAYERS).map(([layer, allowed]) => ({
    target: `./server/${layer}`,
    from: './server',
    except: [layer, ...allowed],
    message: `server/${layer} may import only: ${allowed.join(', ') || 'itself'}.`,
  })),
  { target: './server', from: ['./app', './components'], message: 'The server knows nothing of the page.' },
  { target: './components', from: './server', except: ['rules', 'api/types.ts'], message: 'Reach services by tRPC.' },
  { target: './app', from: './server', except: ['rules', 'api/bridge.ts'], message: 'Reach services by tRPC.' },
];

export default defineConfig(
  globalIgnores(['.next', 'dist', 'server/storage/generated', 'next-env.d.ts', 'test-results', 'playwright-report']),
  nextVitals,
  typescript.configs.strict,
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      'import/no-restricted-paths': ['error', { zones, basePath: import.meta.dirname }],
      // A promise that is returned without `await` would outlive the lock of a `using`.
      '@typescript-eslint/return-await': ['error', 'error-handling-correctness-only'],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true, ignoreUsingDeclarations: true },
      ],
    },
  },
  {
    files: ['server/rules/**'],
    ignores: TESTS,
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ group: ['node:*'], message: 'Rules run in the browser too.' }] },
      ],
      'no-restricted-globals': ['error', 'process', 'Buffer', 'fetch'],
    },
  },
  {
    files: ['server/{services,hermes,storage,providers,models}/**'],
    ignores: [...TESTS, '**/*.worker.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'env', message: 'Use ctx.env.' },
        { object: 'fs', property: 'renameSync', message: 'Use system/rename, which waits for a scanner on Windows.' },
      ],
    },
  },
  {
    files: ['server/services/**'],
    // The search index is a cache, and goes by the path.
    ignores: [...TESTS, 'server/services/sessions/indexing/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            ":matches([key.name='profilePath'], [id.name='profilePath']) > MemberExpression[property.name='path']",
          message: 'Records are stored under profile.key, which survives a rename.',
        },
      ],
    },
  },
  { files: ['**/*.tsx'], rules: { 'react/no-danger': 'error' } },
  // The React rules are slow, and only the page has components.
  {
    ignores: ['app/**', 'components/**'],
    rules: Object.fromEntries(
      nextVitals
        .flatMap((config) => Object.keys(config.rules ?? {}))
        .filter((rule) => /^(react|jsx-a11y|@next)/.test(rule))
        .map((rule) => [rule, 'off']),
    ),
  },
);
