-- AlterTable
ALTER TABLE "Revision" ADD COLUMN "action" TEXT;
ALTER TABLE "Revision" ADD COLUMN "undoneBy" INTEGER;

-- CreateTable
CREATE TABLE "ActionEffect" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "action" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "subject" INTEGER NOT NULL,
    "on" BOOLEAN NOT NULL
);

-- CreateIndex
CREATE INDEX "ActionEffect_action_idx" ON "ActionEffect"("action");

-- CreateIndex
CREATE INDEX "ActionEffect_kind_subject_idx" ON "ActionEffect"("kind", "subject");

-- CreateIndex
CREATE INDEX "Revision_action_idx" ON "Revision"("action");

-- Earlier releases kept the same facts in "reference".
UPDATE "Revision" SET "undoneBy" = (
    SELECT max(undo."id") FROM "Revision" undo WHERE undo."cause" = 'undo' AND undo."reference" = 'revision:' || "Revision"."id"
);
UPDATE "Revision" SET "action" = "reference" WHERE "cause" IN ('approval', 'make_room');
INSERT INTO "ActionEffect" ("action", "kind", "subject", "on")
    SELECT 'pending:' || "token", 'decision', "id", true FROM "PendingDecision"
    UNION ALL SELECT "reference", 'room', "id", true FROM "RoomBatch";

-- Each undo of a batch, and each undo of that undo, switched its skills and its limit.
WITH RECURSIVE chain ("id", "batch", "on", "isUndo") AS (
    SELECT r."id", b."id", true, false FROM "Revision" r JOIN "RoomBatch" b ON b."reference" = r."reference"
    UNION ALL
    SELECT undo."id", chain."batch", NOT chain."on", true
    FROM chain JOIN "Revision" undo ON undo."cause" = 'undo' AND undo."reference" = 'revision:' || chain."id"
)
INSERT INTO "ActionEffect" ("action", "kind", "subject", "on")
    SELECT 'released:' || "id", 'room', "batch", "on" FROM chain WHERE "isUndo";
UPDATE "Revision" SET "action" = 'released:' || "id"
    WHERE 'released:' || "id" IN (SELECT "action" FROM "ActionEffect");

-- The halves of a move or an import were not tied, but one came straight after the other.
-- A move added to one store and then removed from another. An import wrote MEMORY.md and then USER.md.
CREATE TEMP TABLE halves AS
WITH writes AS (
    SELECT r."id", r."cause", r."profilePath", r."target", julianday(r."createdAt") * 86400 AS "second",
        length(r."content") > length(earlier."content") AS "grew",
        lead(r."id") OVER (PARTITION BY r."cause" ORDER BY r."id") AS "next"
    FROM "Revision" r JOIN "Revision" earlier
        ON earlier."profilePath" = r."profilePath" AND earlier."target" = r."target" AND earlier."sequence" = r."sequence" - 1
    WHERE r."cause" IN ('move', 'import') AND r."tempFile" IS NULL
)
SELECT a."id" AS "first", b."id" AS "last" FROM writes a JOIN writes b ON b."id" = a."next"
WHERE abs(b."second" - a."second") < 5 AND (a."profilePath" != b."profilePath" OR a."target" != b."target") AND CASE a."cause"
    WHEN 'move' THEN a."grew" AND NOT b."grew"
    ELSE a."profilePath" = b."profilePath" AND a."target" = 'memory'
END;
UPDATE "Revision" SET "action" = 'released:' || halves."first" FROM halves WHERE "id" IN (halves."first", halves."last");
DROP TABLE halves;
