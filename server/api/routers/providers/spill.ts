import {
  cleared,
  clearInput,
  spillFileInput,
  spillFileList,
  spillFileText,
  spillUpdated,
  spillUpdateInput,
  spillView,
} from '@/server/services/providers/spill/schemas';
import { readSpillSettings, updateSpillSettings } from '@/server/services/providers/spill/spill-settings';
import { clearSpilled, listSpilled, readSpilled } from '@/server/services/providers/spill/spilled-files';
import { profileInput } from '@/server/services/schemas';
import { ownerProcedure, rest, router } from '../../trpc';

export const spillRouter = router({
  settings: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/spill', 'Read the spill settings'))
    .input(profileInput)
    .output(spillView)
    .query(({ ctx, input }) => readSpillSettings(ctx, input)),

  update: ownerProcedure
    .meta(rest('PATCH', '/profiles/{profile}/spill', 'Change the spill settings'))
    .input(spillUpdateInput)
    .output(spillUpdated)
    .mutation(({ ctx, input }) => updateSpillSettings(ctx, input)),

  files: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/spill/files', 'List the spilled files'))
    .input(profileInput)
    .output(spillFileList)
    .query(({ ctx, input }) => listSpilled(ctx, input)),

  file: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/spill/files/{name}', 'Read a spilled file'))
    .input(spillFileInput)
    .output(spillFileText)
    .query(({ ctx, input }) => readSpilled(ctx, input)),

  clear: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/spill/clear', 'Delete one spilled file, or all'))
    .input(clearInput)
    .output(cleared)
    .mutation(({ ctx, input }) => clearSpilled(ctx, input)),
});
