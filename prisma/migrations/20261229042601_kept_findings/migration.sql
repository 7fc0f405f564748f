-- CreateTable
CREATE TABLE "KeptFinding" (
    "profilePath" TEXT NOT NULL,
    "findingId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,

    PRIMARY KEY ("profilePath", "findingId")
);
