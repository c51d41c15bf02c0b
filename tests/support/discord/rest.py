"""The stand-in's REST API."""

import json
import re
import time

from aiohttp import web

from tests.support.discord import rules
from tests.support.discord.people import LOADING
from tests.support.discord.rules import RefusalError, require
from tests.support.discord.world import EPHEMERAL, TOKEN

ROUTES = []
# Refusals that no client can foresee: a bad token, something deleted, a closed DM, a late answer.
NO_FAULT = {0, 10003, 10007, 10008, 50001, 50007, 50278, 50027}


def route(method, path):
    return lambda handler: ROUTES.append((method, path, handler))


def application(world):
    async def download(request):
        await world.downloads.wait()
        data = world.files.get(request.match_info["key"])
        return web.Response(status=404) if data is None else web.Response(body=data)

    app = web.Application(client_max_size=25 * 2**20)
    app.router.add_get("/files/{key}", download)
    for method, path, handler in ROUTES:
        app.router.add_route(method, f"/api/v10{path}", _serve(world, handler))
    return app


def _serve(world, handler):
    async def serve(request):
        world.requests.append((request.method, request.path))
        body, files = await _read(request)
        try:
            signed = request.headers.get("Authorization") == f"Bot {TOKEN}"
            require(signed or "token" in request.match_info, "Unauthorized", 401, 0)
            _fail_as_planned(world, request)
            status, answer = 200, handler(world, body, files, **request.match_info)
        except RefusalError as refusal:
            if refusal.code not in NO_FAULT:
                world.faults.append(f"{request.method} {request.path}: {refusal.reason}")
            status = refusal.status
            answer = {"code": refusal.code, "message": refusal.reason, "retry_after": 0.3}
        world.changed()
        headers = {"Content-Type": "application/json", "Via": "1.1 google"}
        headers |= {"X-RateLimit-Limit": "50", "X-RateLimit-Remaining": "49"}
        headers |= {"X-RateLimit-Reset-After": "1"}
        return web.Response(status=status, body=json.dumps(answer).encode(), headers=headers)

    return serve


async def _read(request):
    if request.content_type != "multipart/form-data":
        return await request.json() if request.can_read_body else dict(request.query), []
    parts = {part.name: await part.read() async for part in await request.multipart()}
    return json.loads(parts.pop("payload_json")), list(parts.values())


def _fail_as_planned(world, request):
    for failure in world.failures:
        if failure[0] == request.method and re.search(failure[1], request.path):
            world.failures.remove(failure)
            raise RefusalError(failure[2], 0, "as planned")


def _channel(world, key):
    require(key in world.channels, "Unknown Channel", 404, 10003)
    require(world.channels[key].allows("view_channel"), "Missing Access", 403, 50001)
    return world.channels[key]


def _message(world, key):
    message = world.messages.get(key)
    require(message and not message["flags"] & EPHEMERAL, "Unknown Message", 404, 10008)
    return message


def _permitted(channel, permission):
    require(channel.allows(permission), f"Missing Permissions: {permission}", 403, 50013)


def _fields(world, body, files):
    """What a request sets in a message."""
    rules.check_message(body, files)
    fields = {key: body[key] or [] for key in ("content", "components") if key in body}
    if "attachments" in body:
        fields["attachments"] = [
            world.attachment(each["filename"], data, each.get("description"))
            for each, data in zip(body["attachments"], files, strict=True)
        ]
    return fields


@route("GET", "/users/@me")
def _(world, body, files):
    return world.bot


@route("GET", "/oauth2/applications/@me")
def _(world, body, files):
    texts = dict.fromkeys(("name", "description", "icon", "verify_key"), "")
    fields = {"id": world.bot["id"], "owner": world.bot, "flags": world.content_intent << 19}
    return texts | fields | {"bot_public": False, "bot_require_code_grant": False}


@route("GET", "/gateway/bot")
def _(world, body, files):
    limit = {"total": 1000, "remaining": world.sessions_left, "reset_after": 3_600_000}
    return {"url": world.url, "shards": 1, "session_start_limit": limit}


@route("PUT", "/applications/{app}/commands")
def _(world, body, files, app):
    rules.check_commands(body)
    world.commands = {command["name"]: command for command in body}
    return body


@route("GET", "/users/@me/guilds")
def _(world, body, files):
    return [server.payload() for server in world.servers.values()][: int(body["limit"])]


@route("GET", "/guilds/{server}")
def _(world, body, files, server):
    return world.servers[server].payload()


@route("GET", "/guilds/{server}/members/{user}")
def _(world, body, files, server, user):
    require(server in world.servers, "Missing Access", 403, 50001)
    require(user in world.servers[server].members, "Unknown Member", 404, 10007)
    return world.servers[server].members[user].payload()


@route("POST", "/users/@me/channels")
def _(world, body, files):
    return world.direct(str(body["recipient_id"])).payload()


@route("GET", "/channels/{key}")
def _(world, body, files, key):
    return _channel(world, key).payload()


@route("POST", "/channels/{key}/typing")
def _(world, body, files, key):
    _channel(world, key).typing += 1


@route("GET", "/channels/{key}/messages")
def _(world, body, files, key):
    channel, limit = _channel(world, key), int(body["limit"])
    require(limit <= 100 and not {"before", "after"} <= body.keys(), "a bad page")
    low, high = int(body.get("after", 0)), int(body.get("before", 2**63))
    found = [
        world.visible(each) | {"reactions": []}
        for each in channel.messages
        if low < int(each["id"]) < high and not each["flags"] & EPHEMERAL
    ]
    page = found[:limit] if "after" in body else found[-limit:]
    return page[::-1] if channel.allows("read_message_history") else []


@route("POST", "/channels/{key}/messages")
def _(world, body, files, key):
    channel = _channel(world, key)
    closed = world.closed_dms.get(channel.recipient)
    require(not closed, "Cannot send messages to this user", 403, closed)
    _permitted(channel, "send_messages_in_threads" if channel.parent else "send_messages")
    fields = _fields(world, body, files)
    if files:
        _permitted(channel, "attach_files")
    if reference := body.get("message_reference"):
        _permitted(channel, "read_message_history")
        exists = str(reference["message_id"]) in world.messages
        require(exists or not reference["fail_if_not_exists"], "Unknown message to reply to")
        fields["message_reference"] = reference
    return channel.post(world.bot, **fields)


@route("GET", "/channels/{key}/messages/{message}")
def _(world, body, files, key, message):
    return world.visible(_message(world, message))


@route("PATCH", "/channels/{key}/messages/{message}")
def _(world, body, files, key, message):
    _channel(world, key).edit(_message(world, message), **_fields(world, body, files))
    return world.messages[message]


@route("DELETE", "/channels/{key}/messages/{message}")
def _(world, body, files, key, message):
    _channel(world, key).delete(_message(world, message))


@route("PUT", "/channels/{key}/messages/{message}/reactions/{emoji}/@me")
def _(world, body, files, key, message, emoji):
    _permitted(_channel(world, key), "add_reactions")
    _message(world, message)["reactions"].append(emoji)


@route("POST", "/interactions/{key}/{token}/callback")
def _(world, body, files, key, token):
    asked, kind, data = world.interactions[token], body["type"], body.get("data") or {}
    require(asked.response is None, "Already acknowledged", code=40060)
    asked.delay = time.monotonic() - asked.created
    require(asked.delay <= 3, "Unknown interaction", 404, 10062)
    allowed = {2: (4, 5, 9), 3: (4, 5, 6, 7, 9), 4: (8,), 5: (4, 5, 6, 7)}
    require(kind in allowed[asked.kind], "the wrong type of response")
    answer = {"interaction": {"id": key}}
    if kind == 8:
        rules.check_choices(data["choices"])
    elif kind == 9:
        rules.check_form(data)
    elif kind in (4, 5):
        fields = _fields(world, data, files) if kind == 4 else {}
        flags = data.get("flags", 0) | (LOADING if kind == 5 else 0)
        message = asked.channel.post(world.bot, **fields, flags=flags, type=20)
        asked.messages.append(message)
        answer["interaction"]["response_message_id"] = message["id"]
        answer |= {"resource": {"type": kind, "message": message}} if kind == 4 else {}
    asked.response = body
    return answer


def _answered(world, token):
    asked = world.interactions[token]
    require(time.monotonic() - asked.created <= 900, "Invalid Webhook Token", 401, 50027)
    require(asked.response, "Unknown Webhook", 404, 10015)
    return asked


def _fill(world, asked, message, body, files):
    asked.channel.edit(message, **_fields(world, body, files), flags=message["flags"] & ~LOADING)
    return message


@route("PATCH", "/webhooks/{app}/{token}/messages/{key}")
def _(world, body, files, app, token, key):
    asked = _answered(world, token)
    message = asked.messages[0] if key == "@original" else world.messages[key]
    return _fill(world, asked, message, body, files)


@route("DELETE", "/webhooks/{app}/{token}/messages/@original")
def _(world, body, files, app, token):
    asked = _answered(world, token)
    asked.channel.delete(asked.messages[0])


@route("POST", "/webhooks/{app}/{token}")
def _(world, body, files, app, token):
    asked = _answered(world, token)
    if asked.messages and asked.messages[0]["flags"] & LOADING:  # whatever flags it asks for
        return _fill(world, asked, asked.messages[0], body, files)
    fields = _fields(world, body, files)
    asked.messages.append(asked.channel.post(world.bot, **fields, flags=body.get("flags", 0)))
    return asked.messages[-1]
