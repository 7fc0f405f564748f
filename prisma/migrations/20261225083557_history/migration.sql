-- CreateTable
CREATE TABLE "Revision" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "profilePath" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "content" BLOB NOT NULL,
    "hash" TEXT NOT NULL,
    "actorKind" TEXT NOT NULL,
    "actorName" TEXT,
    "cause" TEXT NOT NULL,
    "reference" TEXT,
    "tempFile" TEXT,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Erasure" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "length" INTEGER NOT NULL,
    "checksum" INTEGER NOT NULL,
    "salt" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateIndex
CREATE INDEX "Revision_profilePath_id_idx" ON "Revision"("profilePath", "id");

-- CreateIndex
CREATE INDEX "Revision_reference_idx" ON "Revision"("reference");

-- CreateIndex
CREATE UNIQUE INDEX "Revision_profilePath_target_sequence_key" ON "Revision"("profilePath", "target", "sequence");
