"""The `[ask]` table."""

from bot.config.section import Section


class AskSettings(Section):
    embeddings: bool = True  # false: go by keywords alone, and never download the model
