import { applyToolPayload, saveBatch } from '@/server/services/memory/apply-operations';
import { readMemory } from '@/server/services/memory/read-memory';
import { previewRepair, repairMemory } from '@/server/services/memory/repair-memory';
import * as memorySchemas from '@/server/services/memory/schemas';
import { storeInput } from '@/server/services/schemas';
import { exportMemory } from '@/server/services/memory/transfer/export-memory';
import { importMemory } from '@/server/services/memory/transfer/import-memory';
import * as schemas from '@/server/services/memory/transfer/schemas';
import { transferEntries } from '@/server/services/memory/transfer/transfer-entries';
import { call, GET, PATCH, POST, router } from '../../trpc';

export const memoryRouter = router({
  read: GET('/profiles/{profile}/memory/{target}', 'Read a store')
    .input(storeInput)
    .output(memorySchemas.storeView)
    .query(call(readMemory)),

  applyPayload: POST('/profiles/{profile}/memory/operations', 'Apply a tool payload, as the owner')
    .input(memorySchemas.toolPayloadInput)
    .output(memorySchemas.toolResult)
    .mutation(({ ctx, input }) => applyToolPayload(ctx, input.profile, input)),

  save: PATCH('/profiles/{profile}/memory/{target}', 'Save a batch; a refusal is an error, not a result')
    .input(memorySchemas.saveInput)
    .output(memorySchemas.toolResult)
    .mutation(call(saveBatch)),

  transfer: POST('/profiles/{profile}/memory/{target}/transfer', 'Copy or move entries to another store')
    .input(schemas.transferInput)
    .output(schemas.transferResult)
    .mutation(call(transferEntries)),

  previewRepair: GET('/profiles/{profile}/memory/{target}/repair', 'Preview converting or splitting a file')
    .input(memorySchemas.repairInput)
    .output(memorySchemas.repairPlan)
    .query(call(previewRepair)),

  repair: POST('/profiles/{profile}/memory/{target}/repair', 'Convert a file to UTF-8 and split its free text')
    .input(memorySchemas.repairInput)
    .output(memorySchemas.repairPlan)
    .mutation(call(repairMemory)),

  export: GET('/profiles/{profile}/memory/export', "Export a profile's memory")
    .input(schemas.exportInput)
    .output(schemas.memoryExport)
    .query(call(exportMemory)),

  import: POST('/profiles/{profile}/memory/import', 'Import entries, or preview doing so')
    .input(schemas.importInput)
    .output(schemas.importReport)
    .mutation(call(importMemory)),
});
