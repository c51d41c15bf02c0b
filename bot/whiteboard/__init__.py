"""A room's shared points: their rules, table, commands and page."""
