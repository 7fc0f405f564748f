import { expect, test } from 'vitest';
import { openApiDocument } from '@/server/api/openapi';
import { listRoutes } from '@/server/api/routes';
import { MESSAGES } from '../../messages';
import { exampleCall, fieldsOf, listEndpoints, typeLabel } from './document';

const document = JSON.parse(JSON.stringify(openApiDocument()));
const endpoints = listEndpoints(document);

test('the reference lists every REST route, each with an example', () => {
  const routes = listRoutes().flatMap(({ rest, access }) => (rest ? `${rest.method} ${rest.path} ${access}` : []));
  expect(endpoints.map(({ method, path, access }) => `${method} ${path} ${access}`).sort()).toEqual(routes.sort());
  for (const endpoint of endpoints) {
    const [url] = exampleCall(document, endpoint, 'http://127.0.0.1:1/api/v1', 'work').split('\n');
    expect(url).toMatch(/^curl (-X \w+ )?'?http:[^{}]+$/);
  }
});

test('fields are followed through references, lists and unions', () => {
  const { response } = endpoints.find(({ path }) => path.endsWith('/session_search'));
  const results = fieldsOf(document, response).find(({ name }) => name === 'results');
  const fields = Object.fromEntries(
    fieldsOf(document, results.schema).map(({ name, schema, required }) => [name, [typeLabel(schema), required]]),
  );
  expect(fields).toMatchObject({
    session_id: ['string', true],
    title: ['string | null', true],
    messages: ['SearchMessage[]', false],
    detail: ['"full" | "compact"', false],
  });
});

test('every group of routes has a heading', () => {
  const headings = { ...MESSAGES.en.nav, ...MESSAGES.en.agents.reference.groups };
  expect(endpoints.map(({ group }) => group).filter((group) => !(group in headings))).toEqual([]);
});
