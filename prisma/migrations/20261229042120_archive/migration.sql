-- AlterTable
ALTER TABLE "AgentSession" ADD COLUMN "archiveState" TEXT;
ALTER TABLE "AgentSession" ADD COLUMN "archivedBytes" INTEGER;
ALTER TABLE "AgentSession" ADD COLUMN "hermesVersion" TEXT;

-- CreateIndex
CREATE INDEX "AgentSession_profilePath_archiveState_idx" ON "AgentSession"("profilePath", "archiveState");
