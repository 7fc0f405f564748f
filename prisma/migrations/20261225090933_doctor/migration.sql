-- CreateTable
CREATE TABLE "RoomBatch" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "profilePath" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "reference" TEXT NOT NULL,
    "skills" TEXT NOT NULL,
    "limitBefore" INTEGER,
    "limitAfter" INTEGER,
    "undoneAt" DATETIME,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "LostDismissal" (
    "profilePath" TEXT NOT NULL,
    "turnId" TEXT NOT NULL,
    "saved" BOOLEAN NOT NULL,
    "createdAt" DATETIME NOT NULL,

    PRIMARY KEY ("profilePath", "turnId")
);

-- CreateIndex
CREATE UNIQUE INDEX "RoomBatch_reference_key" ON "RoomBatch"("reference");

-- CreateIndex
CREATE INDEX "RoomBatch_profilePath_id_idx" ON "RoomBatch"("profilePath", "id");
