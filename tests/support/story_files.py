"""Chats and logs, written from the descriptions of their formats."""

import io
import json
import zipfile

from bot.transfer import batch, unpacking
from bot.transfer.exporting import Exporter
from bot.transfer.stories import Destination
from tests.harness import TAVERN

HEADER = {"user_name": "unused", "character_name": "unused", "chat_metadata": {}}
STAMP = "2025-03-01T10:00:00.000Z"


def jsonl(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def rows(data):
    return [json.loads(line) for line in data.splitlines()]


def said(text, name="Sam", **fields):
    return {"name": name, "is_user": True, "mes": text} | fields


def replied(text, name="Mira", **fields):
    return {"name": name, "is_user": False, "mes": text} | fields


def chat(*messages, **metadata):
    return jsonl(HEADER | {"chat_metadata": metadata}, *messages)


def pi_log(*entries, cwd="/srv/harbour", id="s1"):
    header = {"type": "session", "version": 3, "id": id, "timestamp": STAMP, "cwd": cwd}
    return jsonl(header, *entries)


def pi_entry(id, parent, type, **fields):
    return {"type": type, "id": id, "parentId": parent, "timestamp": STAMP} | fields


def pi_message(id, parent, role, content, **fields):
    return pi_entry(id, parent, "message", message={"role": role, "content": content} | fields)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in files.items():
            # The time of day would make the bytes, and their number, differ between calls.
            member = zipfile.ZipInfo(name) if isinstance(name, str) else name
            archive.writestr(member, data, method)
    return packed.getvalue()


async def services_of(game):
    if game.stage is None:
        await game.start()
    return game.stage.services


async def bring_all(game, given, limits=unpacking.UPLOAD, project=None):
    services = await services_of(game)
    to = Destination(services.database, services.library, TAVERN, "en", "UTC", project)
    return await batch.import_files(to, given, limits)


async def bring(game, data, name="chat.jsonl", resume=True):
    """Imports one story into the tavern, and plays it there."""
    (outcome,) = await bring_all(game, [unpacking.in_memory(name, data)])
    if resume and outcome.id:
        await game.rp(f"story resume {outcome.id}")
    return outcome


async def take(game, form, secrets=False, story=None):
    """The tavern's story as a file's content."""
    services = await services_of(game)
    exporter = Exporter(services.database, services.library, "en", "UTC")
    file, _ = await exporter.story(story or game.stage.table(TAVERN).story.id, form, secrets)
    return file.data


async def spoken(game, story=None):
    return [(row["name"], row["mes"]) for row in rows(await take(game, "jsonl", True, story))[1:]]


def warned(outcome):
    return "\n".join(outcome.as_json("en")["warnings"])
