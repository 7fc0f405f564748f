-- CreateTable
CREATE TABLE "UpdateRun" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "homePath" TEXT NOT NULL,
    "record" TEXT NOT NULL,
    "settled" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "SkippedOption" (
    "profilePath" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,

    PRIMARY KEY ("profilePath", "key")
);

-- CreateIndex
CREATE INDEX "UpdateRun_homePath_id_idx" ON "UpdateRun"("homePath", "id");
