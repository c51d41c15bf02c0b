-- A line or a class that repeats what someone else said.
CREATE TABLE quotations (
    line INTEGER REFERENCES lines ON DELETE CASCADE,
    class INTEGER REFERENCES classes ON DELETE CASCADE,
    room TEXT NOT NULL,
    person TEXT NOT NULL,  -- who said it,
    at REAL NOT NULL,  -- when,
    ref TEXT NOT NULL,  -- and in which message
    text TEXT NOT NULL,  -- as it is repeated; empty if the whole line rests on it
    is_question INTEGER NOT NULL  -- as against points or a model
);
CREATE INDEX quotations_by_line ON quotations (line);
CREATE INDEX quotations_by_class ON quotations (class);
CREATE INDEX quotations_by_person ON quotations (person, at);
CREATE INDEX quotations_by_ref ON quotations (ref) WHERE ref != '';

-- Who gave the data of a model that was made from the room's latest, and when.
ALTER TABLE models ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE models ADD COLUMN authored REAL NOT NULL DEFAULT 0;

-- Format 1 kept no such links, so they are found by the wording that it used. A doubt that was
-- dropped is left only in the line that asked it.
CREATE TEMP TABLE asked AS
SELECT room, person, at, ref, question, asked_in GLOB '* @*' AS private FROM doubts
UNION ALL
SELECT room, person, at, ref, substr(text, iif(
    instr(text, 'ask ') BETWEEN 1 AND 25, instr(text, 'ask ') + 4, instr(text, ' ') + 1
)), 0 FROM lines WHERE kind = 'message' AND id IN (
    SELECT (
        SELECT id FROM lines WHERE (person, room, kind) = (filed.person, filed.room, 'message')
        AND at <= filed.at ORDER BY at DESC LIMIT 1
    ) FROM lines AS filed WHERE kind = 'reply' AND text GLOB '*waits for a mentor as doubt*'
);
CREATE TEMP TABLE worded AS
SELECT DISTINCT room, person, at, ref, private,
    '"' || iif(length(question) > width, substr(question, 1, width - 1) || '…', question) || '"'
    AS text
FROM asked, (SELECT 100 AS width UNION SELECT 120);
CREATE TEMP TABLE quoting AS
SELECT id, room, at, person, text FROM lines
WHERE kind = 'reply' AND (
    text GLOB '*Still open in*"*' OR text GLOB '*"*[Aa] mentor sa*'
    OR (text GLOB '*#[0-9]* (*' AND text NOT GLOB 'Added *')
);

INSERT INTO quotations
SELECT quoting.id, NULL, room, worded.person, worded.at, ref, worded.text, true
FROM worded JOIN quoting USING (room)
WHERE quoting.at >= worded.at AND instr(quoting.text, worded.text);

INSERT INTO quotations
SELECT NULL, classes.id, room, worded.person, worded.at, ref, worded.text, true
FROM worded JOIN classes USING (room)
WHERE coalesce(ended, worded.at) >= worded.at
AND instr(state, substr(json_quote(worded.text), 2, length(json_quote(worded.text)) - 2));

INSERT INTO quotations
SELECT DISTINCT id, NULL, room, person, at, '', substr(rest, 1, instr(rest, ') ') + 1) || label,
    false
FROM (
    SELECT quoting.id, room, point.person, point.at, label,
        substr(text, instr(text, '#' || number || ' (')) AS rest
    FROM board_points AS point JOIN quoting USING (room)
    WHERE quoting.at >= point.at AND quoting.person != point.person
    AND instr(text, '#' || number || ' (')
);

-- Format 1 showed the wording of a kept question even if it was asked in private.
CREATE TEMP TABLE shown AS
SELECT quoting.id, room, quoting.at, worded.text FROM worded JOIN quoting USING (room)
WHERE private AND instr(quoting.text, 'On ' || worded.text) = 1;
INSERT INTO stale_files SELECT NULL, room, at, at FROM shown;
UPDATE lines SET text = replace(
    text, (SELECT text FROM shown WHERE id = lines.id), 'a question like yours'
) WHERE id IN (SELECT id FROM shown);
DELETE FROM discord_buttons WHERE command IN (SELECT 'ask ' || question FROM doubts WHERE kept);

DROP TABLE asked;
DROP TABLE worded;
DROP TABLE quoting;
DROP TABLE shown;
