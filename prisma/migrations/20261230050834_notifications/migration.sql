-- CreateTable
CREATE TABLE "NotificationChannel" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "kind" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "token" TEXT,
    "events" TEXT NOT NULL,
    "withText" BOOLEAN NOT NULL,
    "language" TEXT NOT NULL,
    "lastSentAt" DATETIME,
    "problem" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "retryAt" DATETIME,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "NotifiedEvent" (
    "channelId" INTEGER NOT NULL,
    "eventId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,

    PRIMARY KEY ("channelId", "eventId"),
    CONSTRAINT "NotifiedEvent_channelId_fkey" FOREIGN KEY ("channelId") REFERENCES "NotificationChannel" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
