import type { Outputs } from '@/server/api/types';
import type { Target } from '@/server/rules/targets';

export type SearchResults = Outputs['sessions']['search'];
export type Hit = SearchResults['results'][number]['hits'][number];
export type Transcript = Outputs['sessions']['transcript'];
export type Conversation = Transcript['conversation'];
export type Message = Transcript['messages'][number];

export type OpenChats = Outputs['sessions']['openChats'];

/** Text from a transcript on its way to the editor. */
export interface Excerpt {
  text: string;
  target?: Target;
}
