"""What a person can do in the Discord app."""

import time

LOADING = 128


def buttons(message):
    """A message's buttons, by label."""
    return {each["label"]: each for row in message["components"] for each in row["components"]}


class Member:
    def __init__(self, server, user, roles):
        self.server, self.world, self.user, self.roles = server, server.world, user, roles
        self.id = user["id"]

    def payload(self):
        return {"user": self.user, "roles": self.roles, "joined_at": None, "flags": 0}

    @property
    def dm(self):
        return self.world.direct(self.id)

    def say(self, channel, text, *, files=None, reply_to=None):
        fields = {"attachments": [self.world.attachment(*file) for file in (files or {}).items()]}
        if reply_to:
            where = {"message_id": reply_to["id"], "channel_id": channel.id}
            fields |= {"message_reference": where, "referenced_message": reply_to}
        return channel.post(self.user, text, **fields)

    async def ask(self, channel, text, **more):
        """Say something, and give the bot's next message there."""
        return await channel.expect("", since=self.say(channel, text, **more)["id"])

    def slash(self, channel, name, /, **values):
        """A file is given as (name, data)."""
        declared = {option["name"]: option for option in self.world.commands[name]["options"]}
        assert {key for key, option in declared.items() if option["required"]} <= values.keys()
        options, files = [], {}
        for key, value in values.items():
            if declared[key]["type"] == 11:
                file = self.world.attachment(*value)
                files[value := file["id"]] = file
            options.append({"name": key, "type": declared[key]["type"], "value": value})
        data = {"type": 1, "name": name, "options": options, "resolved": {"attachments": files}}
        return Interaction(self, channel, 2, data)

    def type_slash(self, channel, line):
        """Type a whole line and press Enter. Unless an option takes the text, the app drops it."""
        name, _, text = line.removeprefix("/").partition(" ")
        options = self.world.commands[name]["options"]
        taken = text and options and (len(options) == 1 or options[0]["required"])
        return self.slash(channel, name, **({options[0]["name"]: text} if taken else {}))

    async def complete(self, channel, name, option, typed):
        declared = self.world.commands[name]["options"]
        assert any(each["name"] == option and each["autocomplete"] for each in declared)
        options = [{"name": option, "type": 3, "value": typed, "focused": True}]
        asked = Interaction(self, channel, 4, {"type": 1, "name": name, "options": options})
        return [choice["value"] for choice in (await asked.acknowledged())["data"]["choices"]]

    def press(self, message, label):
        button = buttons(message)[label]
        assert not button.get("disabled")
        data = {"component_type": 2, "custom_id": button["custom_id"]}
        return Interaction(self, self.world.channels[message["channel_id"]], 3, data, message)

    async def fill_in(self, message, label, value):
        """Press a button, and send the form that it opens."""
        pressed = self.press(message, label)
        form = (await pressed.acknowledged())["data"]
        (field,) = form["components"]
        filled = {"type": 4, "custom_id": field["component"]["custom_id"], "value": value}
        data = {"custom_id": form["custom_id"], "components": [{"type": 18, "component": filled}]}
        return Interaction(self, pressed.channel, 5, data, message)


class Interaction:
    def __init__(self, member, channel, kind, data, message=None):
        world = self.world = member.world
        self.channel, self.kind, self.id = channel, kind, world.new_id()
        self.token = f"token-of-{self.id}"
        self.created = time.monotonic()
        self.response = self.delay = None  # the first response, and how long it took
        self.messages = []
        world.interactions[self.token] = self
        event = {"id": self.id, "token": self.token, "type": kind, "data": data, "version": 1}
        event |= {"application_id": world.bot["id"], "attachment_size_limit": 10 * 2**20}
        event |= {"channel": channel.payload()} | ({"message": message} if message else {})
        if channel.server:
            event |= {"guild_id": channel.server.id, "member": member.payload()}
            held = (each.value for key, each in member.server.roles.values() if key in member.roles)
            event["member"]["permissions"] = str(sum(held))
        else:
            event |= {"user": member.user}
        world.gateway.dispatch("INTERACTION_CREATE", event)

    async def acknowledged(self):
        return await self.world.until(lambda: self.response)

    async def answer(self, number=1):
        """Its first message that is more than "thinking", or a later one."""

        def found():
            return [each for each in self.messages if not each["flags"] & LOADING][number - 1 :]

        return (await self.world.until(found))[0]
