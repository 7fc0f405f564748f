-- CreateTable
CREATE TABLE "SkillChange" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "profilePath" TEXT NOT NULL,
    "actorKind" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "decision" INTEGER,
    "proposedBy" TEXT,
    "undoneBy" INTEGER,
    "settled" BOOLEAN NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "SkillFileChange" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "changeId" INTEGER NOT NULL,
    "skill" TEXT NOT NULL,
    "folder" TEXT NOT NULL,
    "file" TEXT NOT NULL,
    "beforeHash" TEXT,
    "afterHash" TEXT,
    "mode" INTEGER,
    "tempFile" TEXT,
    CONSTRAINT "SkillFileChange_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "SkillChange" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "SkillText" (
    "hash" TEXT NOT NULL PRIMARY KEY,
    "content" BLOB NOT NULL
);

-- CreateIndex
CREATE INDEX "SkillChange_profilePath_id_idx" ON "SkillChange"("profilePath", "id");

-- CreateIndex
CREATE INDEX "SkillChange_decision_idx" ON "SkillChange"("decision");

-- CreateIndex
CREATE INDEX "SkillFileChange_changeId_idx" ON "SkillFileChange"("changeId");

-- CreateIndex
CREATE INDEX "SkillFileChange_skill_idx" ON "SkillFileChange"("skill");
