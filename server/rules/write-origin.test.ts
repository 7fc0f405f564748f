import { expect, it } from 'vitest';
import { hermesOrigin } from './write-origin';

it("knows both of Hermes's words for a chat, and no agent's name", () => {
  const origins = ['assistant_tool', 'foreground', 'background_review', 'agent:foreground'];
  expect(origins.map(hermesOrigin)).toEqual(['foreground', 'foreground', 'background_review', undefined]);
});
