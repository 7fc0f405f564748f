-- CreateTable
CREATE TABLE "PendingDecision" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "profilePath" TEXT NOT NULL,
    "subsystem" TEXT NOT NULL,
    "recordId" TEXT NOT NULL,
    "record" BLOB,
    "hash" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "target" TEXT,
    "edited" BOOLEAN NOT NULL,
    "token" TEXT NOT NULL,
    "settled" BOOLEAN NOT NULL,
    "revision" INTEGER,
    "createdAt" DATETIME NOT NULL,
    "undoneAt" DATETIME
);

-- CreateTable
CREATE TABLE "ConfigBackup" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "profilePath" TEXT NOT NULL,
    "content" BLOB,
    "keys" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "nextHash" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateIndex
CREATE UNIQUE INDEX "PendingDecision_token_key" ON "PendingDecision"("token");

-- CreateIndex
CREATE INDEX "PendingDecision_profilePath_recordId_idx" ON "PendingDecision"("profilePath", "recordId");

-- CreateIndex
CREATE INDEX "ConfigBackup_profilePath_id_idx" ON "ConfigBackup"("profilePath", "id");
