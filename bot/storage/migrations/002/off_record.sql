-- What came from an `[off]` line is its owner's alone, and stays out of the transcript.
ALTER TABLE models ADD COLUMN off_record INTEGER NOT NULL DEFAULT 0;
ALTER TABLE predictions ADD COLUMN off_record INTEGER NOT NULL DEFAULT 0;

-- Format 1 did not mark these. A command on the record has its reply in the transcript at once.
UPDATE models SET off_record = 1
WHERE NOT on_board AND replace(room, 'aside @', '') IN (SELECT room FROM rooms) AND NOT EXISTS (
    SELECT 1 FROM lines
    WHERE (person, room, kind) = (models.person, replace(models.room, 'aside @', ''), 'reply')
    AND at BETWEEN models.at AND models.at + 2
);
UPDATE predictions SET off_record = 1
WHERE room IN (SELECT room FROM rooms) AND NOT EXISTS (
    SELECT 1 FROM lines
    WHERE (person, room, kind) = (predictions.person, predictions.room, 'reply')
    AND at BETWEEN predictions.at AND predictions.at + 2
);
