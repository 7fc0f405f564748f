import * as schemas from '@/server/services/providers/spill/schemas';
import { readSpillSettings, updateSpillSettings } from '@/server/services/providers/spill/spill-settings';
import { clearSpilled, listSpilled, readSpilled } from '@/server/services/providers/spill/spilled-files';
import { profileInput } from '@/server/services/schemas';
import { call, GET, PATCH, POST, router } from '../../trpc';

export const spillRouter = router({
  settings: GET('/profiles/{profile}/spill', 'Read the spill settings')
    .input(profileInput)
    .output(schemas.spillView)
    .query(call(readSpillSettings)),

  update: PATCH('/profiles/{profile}/spill', 'Change the spill settings')
    .input(schemas.spillUpdateInput)
    .output(schemas.spillUpdated)
    .mutation(call(updateSpillSettings)),

  files: GET('/profiles/{profile}/spill/files', 'List the spilled files')
    .input(profileInput)
    .output(schemas.spillFileList)
    .query(call(listSpilled)),

  file: GET('/profiles/{profile}/spill/files/{name}', 'Read a spilled file')
    .input(schemas.spillFileInput)
    .output(schemas.spillFileText)
    .query(call(readSpilled)),

  clear: POST('/profiles/{profile}/spill/clear', 'Delete one spilled file, or all')
    .input(schemas.clearInput)
    .output(schemas.cleared)
    .mutation(call(clearSpilled)),
});
