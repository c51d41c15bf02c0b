-- Someone who has spoken only off the record has a seat while the class lasts, but is not listed.
ALTER TABLE attendance ADD COLUMN listed INTEGER NOT NULL DEFAULT 1;
-- How the vote on the open question was cast. An older vote may have been a hidden one.
ALTER TABLE attendance ADD COLUMN secrecy TEXT NOT NULL DEFAULT 'hidden';
ALTER TABLE attendance ADD COLUMN talked_since INTEGER NOT NULL DEFAULT 0;

-- The count as the room was told it. It never changes, so an erased answer cannot be subtracted.
ALTER TABLE class_questions ADD COLUMN correct INTEGER NOT NULL DEFAULT 0;
ALTER TABLE class_questions ADD COLUMN answered INTEGER NOT NULL DEFAULT 0;
UPDATE class_questions SET (correct, answered) = (
    SELECT coalesce(sum(correct), 0), count(*) FROM answers WHERE asked = class_questions.id
);

-- Where the room heard another count, an answer has been erased since.
UPDATE class_questions SET correct = 0, answered = 0 WHERE (
    SELECT lines.text GLOB '[0-9]* of [0-9]* got it.*' AND lines.text NOT GLOB
        class_questions.correct || ' of ' || class_questions.answered || ' got it.*'
    FROM answers JOIN lines ON lines.room = answers.room
        AND lines.at BETWEEN answers.at AND answers.at + 1
    WHERE asked = class_questions.id AND lines.kind = 'reply' AND +lines.person = ''
    ORDER BY lines.at, lines.id LIMIT 1
);
