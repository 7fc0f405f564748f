import { generateOpenApiDocument } from 'trpc-to-openapi';
import { problem } from '@/server/services/schemas';
import { packageVersion } from '@/server/system/package-root';
import { appRouter } from './router';
import { listRoutes } from './routes';

type Document = ReturnType<typeof generateOpenApiDocument>;

const FAILURE = {
  description: 'The request was refused or failed, and "error.message" says why.',
  content: {
    'application/json': {
      schema: {
        type: 'object' as const,
        required: ['error'],
        properties: { error: { $ref: '#/components/schemas/Problem' } },
      },
    },
  },
};

let cached: Document | undefined;

export function openApiDocument(): Document {
  return (cached ??= generate());
}

function generate(): Document {
  const document = generateOpenApiDocument(appRouter, {
    title: 'memdesk',
    description: "An AI agent's long-term memory. Send the token as a bearer token on every route but /health.",
    version: packageVersion(),
    openApiVersion: '3.1.0',
    baseUrl: '/api/v1',
    defs: { Problem: problem },
  });
  // The generator describes its own handler's errors, and knows nothing of who may call a route.
  for (const { name, rest, access } of listRoutes()) {
    const operation = rest && document.paths?.[rest.path]?.[rest.method.toLowerCase() as 'get'];
    if (!operation) continue;
    operation.tags = name.split('.').slice(0, 1);
    operation.responses = { 200: operation.responses?.[200] as unknown, default: FAILURE };
    operation['x-access'] = access;
    if (access === 'public') operation.security = [];
    // rest.ts takes an empty optional parameter for an absent one.
    for (const parameter of operation.parameters ?? [])
      if ('in' in parameter && parameter.in === 'query' && !parameter.required) parameter.allowEmptyValue = true;
  }
  const schemas = document.components?.schemas ?? {};
  for (const name of Object.keys(schemas)) if (name.startsWith('error.')) Reflect.deleteProperty(schemas, name);
  return document;
}
