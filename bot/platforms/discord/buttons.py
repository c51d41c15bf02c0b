"""Buttons and their forms. What a button does is in the database, so it outlives the process.

Each view is stopped before it is sent: discord.py then neither keeps it nor lets it expire.
"""

import hashlib

import discord

from bot.core.messages import Button, Outgoing
from bot.platforms import Host
from bot.platforms.discord import store
from bot.text import clip, plain

MAX_BUTTONS = 25
LABEL = 80
FORM_LABEL = 45


def save(env: Host, outgoing: Outgoing) -> list[str]:
    """Store a reply's buttons, and give the ids by which Discord will name them."""
    reply, person = outgoing.reply, outgoing.to.id if outgoing.to else ""
    keys = []
    for button in reply.buttons[:MAX_BUTTONS]:
        identity = (button, reply.prompt, person)
        keys.append(hashlib.sha256(repr(identity).encode()).hexdigest()[:32])
        store.add_button(env.db, keys[-1], button, reply.prompt, person, env.now())
    return list(dict.fromkeys(keys))


def view(env: Host, keys: list[str], *, closed: bool = False) -> discord.ui.View | None:
    shown = discord.ui.View(timeout=None)
    for key in keys:
        if stored := store.button(env.db, key):
            button, prompt = stored
            style = discord.ButtonStyle.primary if prompt else discord.ButtonStyle.secondary
            label = clip(plain(button.label), LABEL)
            shown.add_item(
                discord.ui.Button(style=style, label=label, custom_id=key, disabled=closed)
            )
    shown.stop()
    return shown if shown.children else None


def form(key: str, button: Button) -> discord.ui.Modal:
    """The one-field form of a button that asks. It comes back under the button's own id."""
    shown = discord.ui.Modal(title=clip(plain(button.label), FORM_LABEL), custom_id=key)
    asks = plain(button.asks)
    shown.add_item(
        discord.ui.Label(
            text=clip(asks, FORM_LABEL),
            description=clip(asks, 100) if len(asks) > FORM_LABEL else None,
            component=discord.ui.TextInput(custom_id="value"),
        )
    )
    shown.stop()
    return shown
