import { curlCommand, SAMPLE_BODIES } from '@/server/rules/agents/client-setup';

// The parts of OpenAPI 3.1 that our own document uses.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  minimum?: number;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

type Content = { content?: Record<string, { schema?: Schema } | undefined> };

interface OperationObject {
  operationId: string;
  summary?: string;
  tags?: string[];
  parameters?: { name: string; in: string; required?: boolean; schema?: Schema }[];
  requestBody?: Content;
  responses?: Record<string, Content | undefined>;
  'x-access'?: 'public' | 'owner' | 'agent';
}

export interface ApiDocument {
  paths: Record<string, Record<string, OperationObject>>;
  components?: { schemas?: Record<string, Schema> };
}

export type Endpoint = ReturnType<typeof listEndpoints>[number];

interface SchemaField {
  name: string;
  schema: Schema;
  required: boolean;
}

const LISTED_CHOICES = 12;

export function listEndpoints(document: ApiDocument) {
  const jsonOf = (part?: Content) => part?.content?.['application/json']?.schema;
  return Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      id: operation.operationId,
      method: method.toUpperCase(),
      path,
      summary: operation.summary ?? '',
      group: operation.tags?.[0] ?? '',
      access: operation['x-access'] ?? 'owner',
      inPath: parametersIn('path', operation),
      inQuery: parametersIn('query', operation),
      body: jsonOf(operation.requestBody),
      response: jsonOf(operation.responses?.[200]),
    })),
  );
}

/** As an object's schema. */
function parametersIn(place: string, operation: OperationObject): Schema {
  const parameters = (operation.parameters ?? []).filter((parameter) => parameter.in === place);
  return {
    properties: Object.fromEntries(parameters.map(({ name, schema = {} }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** Follows a reference. What stands beside it, such as a description, wins. */
export function resolve(document: ApiDocument, { $ref, ...schema }: Schema): Schema {
  return { ...($ref && document.components?.schemas?.[nameOf($ref)]), ...schema };
}

/** The fields of an object, of a list's items, or of all of a union's members. */
export function fieldsOf(document: ApiDocument, reference: Schema): SchemaField[] {
  const schema = resolve(document, reference);
  if (schema.items) return fieldsOf(document, schema.items);
  const shapes = (variantsOf(schema) ?? schema.allOf)
    ?.map((variant) => fieldsOf(document, variant))
    .filter((fields) => fields.length > 0);
  if (!shapes) {
    const properties = Object.entries(schema.properties ?? {});
    return properties.map(([name, field]) => ({
      name,
      schema: field,
      required: schema.required?.includes(name) ?? false,
    }));
  }
  return [...new Set(shapes.flat().map(({ name }) => name))].map((name) => {
    const uses = shapes.flat().filter((field) => field.name === name);
    const description = uses.find((use) => use.schema.description)?.schema.description;
    const required = (Boolean(schema.allOf) || uses.length === shapes.length) && uses.every((use) => use.required);
    return { name, schema: { anyOf: uses.map((use) => use.schema), description }, required };
  });
}

/** A type as TypeScript would write it. */
export function typeLabel(schema: Schema): string {
  if (schema.$ref) return nameOf(schema.$ref);
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  if (choices && choices.length <= LISTED_CHOICES) return choices.map((choice) => JSON.stringify(choice)).join(' | ');
  const variants = variantsOf(schema);
  if (variants) return [...new Set(variants.map(typeLabel))].join(' | ');
  if (!schema.items) return [schema.type ?? (schema.allOf ? 'object' : 'any')].flat().join(' | ');
  const item = typeLabel(schema.items);
  return item.includes(' | ') ? `(${item})[]` : `${item}[]`;
}

/** The least value that has a schema's shape, with "<name>" where the reader must fill something in. */
function sampleOf(document: ApiDocument, reference: Schema, name = ''): unknown {
  const schema = resolve(document, reference);
  const given = schema.default ?? schema.const ?? schema.enum?.[0];
  if (given !== undefined) return given;
  const [variant] = variantsOf(schema) ?? [];
  if (variant) return sampleOf(document, variant, name);
  if (schema.items) return [sampleOf(document, schema.items, name)];
  if (schema.type === 'string') return `<${name}>`;
  if (schema.type === 'boolean') return false;
  if (schema.type === 'number' || schema.type === 'integer') return Math.max(1, schema.minimum ?? 1);
  const required = fieldsOf(document, schema).filter((field) => field.required);
  return Object.fromEntries(required.map((field) => [field.name, sampleOf(document, field.schema, field.name)]));
}

function variantsOf(schema: Schema): Schema[] | undefined {
  return schema.anyOf ?? schema.oneOf;
}

function nameOf(reference: string): string {
  return reference.slice(reference.lastIndexOf('/') + 1);
}

export function exampleCall(document: ApiDocument, endpoint: Endpoint, baseUrl: string, profile: string): string {
  const text = (schema: Schema = {}, name: string) =>
    name === 'profile' ? profile : String(sampleOf(document, schema, name));
  const path = endpoint.path.replace(/\{(\w+)\}/g, (_, name: string) => text(endpoint.inPath.properties?.[name], name));
  const query = fieldsOf(document, endpoint.inQuery)
    .filter(({ required }) => required)
    .map(({ name, schema }) => `${name}=${text(schema, name)}`);
  const body = endpoint.body && (SAMPLE_BODIES[endpoint.path] ?? sampleOf(document, endpoint.body));
  return curlCommand(endpoint.method, `${baseUrl}${path}${query.length > 0 ? `?${query.join('&')}` : ''}`, body);
}
