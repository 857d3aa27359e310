"""The logs of Claude Code and Codex: what was said, without tool traffic or injected text."""

import re

from bot.transfer import dates
from bot.transfer.conversation import Conversation, Fields, Message
from bot.transfer.jsonl import Records, label, mapping, prose

PLAYER = "User"
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_CLAUDE_INJECTED = (
    "<command-name>",
    "<command-message>",
    "<local-command-",
    "<task-notification>",
    "<bash-input>",
    "<bash-stdout>",
    "<bash-stderr>",
    "[Request interrupted by user",
    "This session is being continued from a previous conversation",
)
# These may share a block with what was typed.
_CLAUDE_CONTEXT = re.compile(
    r"<(system-reminder|ide_opened_file|ide_selection)>(?:(?!<\1>).)*?</\1>\s*", re.DOTALL
)
_CLAUDE_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
_CODEX_INJECTED = (
    "# AGENTS.md instructions",
    "<user_instructions>",
    "<environment_context>",
    "<recommended_plugins>",
    "<skill>",
    "<subagent_notification>",
    "<turn_aborted>",
    "# Context from my IDE setup:",
    "<image name=",
    "</image>",
)
_IDE_REQUEST = "## My request for Codex:"


def is_claude(record: Fields) -> bool:
    if record.get("type") in ("user", "assistant") and isinstance(record.get("message"), dict):
        return True
    return "type" in record and any(key in record for key in ("sessionId", "leafUuid"))


def is_codex(record: Fields) -> bool:
    return record.get("type") in ("session_meta", "response_item") and "payload" in record


def read_claude(records: Records) -> Conversation:
    log, seen = Conversation(expects_cards=False), set()
    for _, record in records:
        log.key = log.key or label(record.get("sessionId"))
        log.project = log.project or folder(record)
        log.title = label(record.get("customTitle")) or log.title
        role, own_id = record.get("type"), label(record.get("uuid") or record.get("id"))
        message = mapping(record.get("message"))
        by_client = any(map(record.get, _CLAUDE_NOT_SAID)) or message.get("model") == "<synthetic>"
        if by_client or (own_id and own_id in seen):
            continue
        seen.add(own_id)
        text = spoken(message.get("content"), _CLAUDE_INJECTED * (role == "user"))
        text = _CLAUDE_CONTEXT.sub("", text).strip() if role == "user" else text
        _add(log, role, "Claude", text, record)
    return log


def read_codex(records: Records) -> Conversation:
    log = Conversation(expects_cards=False)
    for _, record in records:
        payload = mapping(record.get("payload"))
        if record.get("type") == "session_meta":  # A fork repeats its parent's after its own.
            log.key = log.key or label(payload.get("id")) or label(payload.get("session_id"))
            log.project = log.project or folder(payload)
        elif record.get("type") == "response_item" and payload.get("type") == "message":
            role, content = payload.get("role"), payload.get("content")
            text = spoken(content, _CODEX_INJECTED * (role == "user"))
            # An editor puts what was typed at the end of its own context.
            text = text or spoken(content).partition(_IDE_REQUEST)[2].strip()
            _add(log, role, "Codex", text, record)
    return log


def folder(record: Fields) -> str | None:
    return prose(record.get("cwd")) or None


def spoken(content: object, injected: tuple[str, ...] = ()) -> str:
    blocks = map(mapping, content) if isinstance(content, list) else ()
    parts = [content, *(b.get("text") for b in blocks if b.get("type") in _TEXT_BLOCKS)]
    texts = (prose(part).strip() for part in parts)
    return "\n\n".join(text for text in texts if text and not text.startswith(injected))


def _add(log: Conversation, role: object, agent: str, text: str, record: Fields) -> None:
    if text and role in ("user", "assistant"):
        name, at = PLAYER if role == "user" else agent, dates.milliseconds(record.get("timestamp"))
        log.head = log.add(Message(log.head, name, text, role == "user", at))
