-- CreateTable
CREATE TABLE "AgentToken" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "profilePath" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "lastUsedAt" DATETIME
);

-- CreateTable
CREATE TABLE "AgentLease" (
    "profilePath" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "agentName" TEXT NOT NULL,
    "since" DATETIME NOT NULL,
    "lastWriteAt" DATETIME NOT NULL,

    PRIMARY KEY ("profilePath", "agentId")
);

-- CreateTable
CREATE TABLE "AgentPolicy" (
    "profilePath" TEXT NOT NULL PRIMARY KEY,
    "shared" BOOLEAN NOT NULL DEFAULT false,
    "searchProfiles" TEXT NOT NULL DEFAULT '[]'
);

-- CreateIndex
CREATE UNIQUE INDEX "AgentToken_hash_key" ON "AgentToken"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "AgentToken_profilePath_name_key" ON "AgentToken"("profilePath", "name");
