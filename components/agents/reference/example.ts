import { curlCommand, SAMPLE_BODIES } from '@/server/rules/agents/client-setup';
import { fieldsOf, sampleOf, type ApiDocument, type Endpoint, type Schema } from './document';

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
