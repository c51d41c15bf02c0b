-- The arguments of a button's command.
ALTER TABLE discord_buttons ADD COLUMN text TEXT NOT NULL DEFAULT '';
ALTER TABLE discord_buttons ADD COLUMN options TEXT NOT NULL DEFAULT '{}';  -- JSON
