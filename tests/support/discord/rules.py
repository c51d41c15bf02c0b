"""What Discord's API refuses."""

import re


class RefusalError(Exception):
    def __init__(self, status, code, reason):
        self.status, self.code, self.reason = status, code, reason


def require(holds, reason, status=400, code=50035):
    if not holds:
        raise RefusalError(status, code, reason)


def sized(text, most, what):
    require(isinstance(text, str) and 1 <= len(text) <= most, f"{what} must be 1 to {most} long")


def check_message(body, files):
    content = body.get("content") or ""
    require(len(content) <= 2000, "content is too long")
    require(content.strip() or files, "empty message", code=50006)
    require(len(files) <= 10, "too many files")
    require(all(len(data) <= 10 * 2**20 for data in files), "file too large", 413, 40005)
    for each in body.get("attachments") or ():
        require(len(each.get("description") or "") <= 1024, "alt text is too long")
    require(len(str(body.get("embeds") or "")) <= 6000, "embeds are too long")
    require(len(body.get("nonce", "")) <= 25, "nonce is too long")
    rows = [row["components"] for row in body.get("components") or ()]
    require(len(rows) <= 5 and all(1 <= len(row) <= 5 for row in rows), "5 rows of 5 buttons")
    keys = [button["custom_id"] for row in rows for button in row]
    require(len(set(keys)) == len(keys), "a custom_id is used twice")
    for button in (button for row in rows for button in row):
        sized(button["label"], 80, "label")
        sized(button["custom_id"], 100, "custom_id")
    # Discord would take this one, and ping people.
    mentions = body.get("allowed_mentions") or {}
    require(mentions.get("parse") == [] and not mentions.get("replied_user"), "it may ping")


def check_form(form):
    sized(form["custom_id"], 100, "custom_id")
    sized(form["title"], 45, "title")
    require(1 <= len(form["components"]) <= 5, "1 to 5 fields")
    for field in form["components"]:
        sized(field["label"], 45, "label")
        require(len(field.get("description") or "") <= 100, "description is too long")


def check_choices(choices):
    require(len(choices) <= 25, "too many choices")
    for choice in choices:
        sized(choice["name"], 100, "name")
        sized(choice["value"], 100, "value")


def check_commands(commands):
    require(len(commands) <= 100, "too many commands")
    for command in commands:
        options = command["options"]
        require(len(options) <= 25, "too many options")
        require(len({each["name"] for each in options}) == len(options), "an option is there twice")
        required = [each["required"] for each in options]
        require(required == sorted(required, reverse=True), "required options must come first")
        for each in (command, *options):
            name = each["name"]
            require(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), f"name {name}")
            sized(each["description"], 100, f"the description of {name}")
