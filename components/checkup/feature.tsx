import type { PageFeature } from '../shell/feature';
import { MakeRoomDialog } from './room/make-room';

export const checkupFeature: PageFeature = { RoomDialog: MakeRoomDialog };
