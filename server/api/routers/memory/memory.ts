import { applyToolPayload, saveBatch } from '@/server/services/memory/apply-operations';
import { readMemory } from '@/server/services/memory/read-memory';
import { previewRepair, repairMemory } from '@/server/services/memory/repair-memory';
import {
  repairInput,
  repairPlan,
  saveInput,
  storeView,
  toolPayloadInput,
  toolResult,
} from '@/server/services/memory/schemas';
import { storeInput } from '@/server/services/schemas';
import { exportMemory } from '@/server/services/memory/transfer/export-memory';
import { importMemory } from '@/server/services/memory/transfer/import-memory';
import {
  exportInput,
  importInput,
  importReport,
  memoryExport,
  transferInput,
  transferResult,
} from '@/server/services/memory/transfer/schemas';
import { transferEntries } from '@/server/services/memory/transfer/transfer-entries';
import { ownerProcedure, rest, router } from '../../trpc';

export const memoryRouter = router({
  read: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/memory/{target}', 'Read a store'))
    .input(storeInput)
    .output(storeView)
    .query(({ ctx, input }) => readMemory(ctx, input)),

  applyPayload: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/memory/operations', 'Apply a tool payload, as the owner'))
    .input(toolPayloadInput)
    .output(toolResult)
    .mutation(({ ctx, input }) => applyToolPayload(ctx, input.profile, input)),

  save: ownerProcedure
    .meta(rest('PATCH', '/profiles/{profile}/memory/{target}', 'Save a batch; a refusal is an error, not a result'))
    .input(saveInput)
    .output(toolResult)
    .mutation(({ ctx, input }) => saveBatch(ctx, input)),

  transfer: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/memory/{target}/transfer', 'Copy or move entries to another store'))
    .input(transferInput)
    .output(transferResult)
    .mutation(({ ctx, input }) => transferEntries(ctx, input)),

  previewRepair: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/memory/{target}/repair', 'Preview converting or splitting a file'))
    .input(repairInput)
    .output(repairPlan)
    .query(({ ctx, input }) => previewRepair(ctx, input)),

  repair: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/memory/{target}/repair', 'Convert a file to UTF-8 and split its free text'))
    .input(repairInput)
    .output(repairPlan)
    .mutation(({ ctx, input }) => repairMemory(ctx, input)),

  export: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/memory/export', "Export a profile's memory"))
    .input(exportInput)
    .output(memoryExport)
    .query(({ ctx, input }) => exportMemory(ctx, input)),

  import: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/memory/import', 'Import entries, or preview doing so'))
    .input(importInput)
    .output(importReport)
    .mutation(({ ctx, input }) => importMemory(ctx, input)),
});
