-- CreateTable
CREATE TABLE "AgentSession" (
    "key" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "profilePath" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "title" TEXT,
    "model" TEXT,
    "agentName" TEXT,
    "snapshot" TEXT,
    "parentId" TEXT,
    "link" TEXT,
    "chatKey" TEXT,
    "startedAt" REAL,
    "lastActiveAt" REAL,
    "endedAt" REAL,
    "endReason" TEXT,
    "messageCount" INTEGER NOT NULL DEFAULT 0,
    "version" INTEGER NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "AgentMessage" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "sessionKey" INTEGER NOT NULL,
    "role" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "images" INTEGER NOT NULL DEFAULT 0,
    "toolCalls" TEXT,
    "toolCallId" TEXT,
    "toolName" TEXT,
    "timestamp" REAL,
    "compacted" BOOLEAN NOT NULL DEFAULT false,
    CONSTRAINT "AgentMessage_sessionKey_fkey" FOREIGN KEY ("sessionKey") REFERENCES "AgentSession" ("key") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE UNIQUE INDEX "AgentSession_profilePath_id_key" ON "AgentSession"("profilePath", "id");

-- CreateIndex
CREATE INDEX "AgentMessage_sessionKey_id_idx" ON "AgentMessage"("sessionKey", "id");
