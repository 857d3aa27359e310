"""Pi's sessions: a header, then entries that name their parents."""

import uuid

from bot.i18n import Text, UserError
from bot.transfer import dates, jsonl, values
from bot.transfer.chronicle import Chronicle, Passage, Take
from bot.transfer.conversation import Conversation, Facts, Fields, Message
from bot.transfer.formats import pi_facts
from bot.transfer.formats.agents import PLAYER, folder, spoken
from bot.transfer.jsonl import Records, label, mapping

_AGENT = "Pi"
_OURS = "talekeep"  # On an entry: what Pi has no field for.
_NO_COST = dict.fromkeys(("input", "output", "cacheRead", "cacheWrite"), 0)
# Pi reads these from every reply when it resumes a session.
_OF_A_REPLY = dict.fromkeys(("api", "provider", "model"), _OURS) | {
    "stopReason": "stop",
    "usage": _NO_COST | {"totalTokens": 0, "cost": _NO_COST | {"total": 0}},
}


def recognises(record: Fields) -> bool:
    return record.get("type") == "session" and "id" in record


def read(records: Records) -> Conversation:
    log, linked = Conversation(), True
    nearest: dict[str, int | None] = {}  # By entry: itself, or the message that it follows.
    characters: dict[str, str] = {}  # By entry: who was being played there.
    parents: dict[str, str | None] = {}
    commits: dict[str, Fields] = {}
    for number, record in records:
        if record.get("type") == "session":
            log.key, log.project = label(record.get("id")), folder(record)
            linked = record.get("version", 1) != 1  # The first version was a plain list.
            continue
        own, parent = record.get("id"), record.get("parentId")
        if not linked and "parentId" not in record:
            own, parent = str(number), next(reversed(nearest), None)
        if not isinstance(own, str) or own in nearest:
            raise UserError("transfer.bad_entry_id", line=number)
        if parent is not None and not (isinstance(parent, str) and parent in nearest):
            raise UserError("transfer.bad_parent", line=number)
        log.lead = characters[own] = _character(record) or (characters[parent] if parent else "")
        log.head = None if parent is None else nearest[parent]
        if record.get("type") == "session_info":
            log.title = label(record.get("name"))
        elif message := _message(record, log.head, log.lead):
            log.head = log.add(message)
        elif commit := pi_facts.commit_in(record):
            commits[own] = commit
        nearest[own], parents[own] = log.head, parent
    if log.head is None and log.messages:
        log.head = len(log.messages) - 1
    for message in log.messages:  # A commit names its character only after she has spoken.
        if not (message.by_player or message.card):
            message.card = log.lead
    log.expects_cards = any(message.card for message in log.messages)
    for message in log.messages:
        message.name = message.name or ("" if message.card else _AGENT)
    if commits and log.messages:
        _attach(log, commits, nearest, parents)
    return log


def _attach(
    log: Conversation,
    commits: dict[str, Fields],
    nearest: dict[str, int | None],
    parents: dict[str, str | None],
) -> None:
    """Gives each message its commits. Those made by hand come only from the current branch."""
    current, entry = set(), next(reversed(parents), None)
    while entry:
        current.add(entry)
        entry = parents[entry]
    attached: dict[int, list[Facts]] = {}
    first, unread = log.branch()[0], 0
    for entry, commit in commits.items():
        is_wanted = entry in current or commit["source"] in ("inline", "sidecar")
        if is_wanted and label(commit.get("characterId")) in ("", log.lead):
            facts, left_out = pi_facts.facts_of(commit)
            unread += left_out
            place = nearest[entry]
            if facts.items:
                attached.setdefault(first if place is None else place, []).append(facts)
    for place, recorded in attached.items():
        log.messages[place].facts = recorded
    if unread:
        log.warnings.append(Text("transfer.unread_facts", count=unread))


def write(story: Chronicle) -> bytes:
    """Swipes are branches. Pi resumes at the last entry, so the title goes there, at the head."""
    passages = [passage for passage in story.passages if passage.shown.text]
    times = [dates.iso(passage.shown.at) for passage in passages] or [dates.iso(0)]
    session = {"type": "session", "version": 3, "id": str(uuid.uuid5(uuid.NAMESPACE_OID, story.id))}
    rows: list[Fields] = [session | {"timestamp": times[0], "cwd": story.project or ""}]
    parent = None
    for passage in passages:
        rows += [_entry(passage, take, parent) for take in passage.takes if take.text]
        parent = passage.shown.id
    title = {"type": "session_info", "id": "title", "parentId": parent, "name": story.title}
    return jsonl.dump([*rows, title | {"timestamp": times[-1]}])


def _entry(passage: Passage, take: Take, parent: str | None) -> Fields:
    role = {"role": "assistant", **_OF_A_REPLY} if passage.persona else {"role": "user"}
    ours: Fields = {"name": passage.name, "persona": passage.persona, "hidden": passage.secret}
    if passage.values and take is passage.shown:
        ours[values.FIELD] = values.with_swipe(None, 0, 1, passage.values)
    return {
        "type": "message",
        "id": take.id,
        "parentId": parent,
        "timestamp": dates.iso(take.at),
        "message": role | {"content": [{"type": "text", "text": take.text}], "timestamp": take.at},
        _OURS: ours,
    }


def _message(record: Fields, parent: int | None, character: str) -> Message | None:
    body, ours = mapping(record.get("message")), mapping(record.get(_OURS))
    role, text = body.get("role"), spoken(body.get("content"))
    if role not in ("user", "assistant") or not text:
        return None
    at = dates.milliseconds(body.get("timestamp")) or dates.milliseconds(record.get("timestamp"))
    by_player = role == "user"
    name = label(ours.get("name")) or (PLAYER if by_player else "")
    card = "" if by_player else label(ours.get("persona")) or character
    hidden = ours.get("hidden") is True
    tree = None if by_player or hidden else values.of_swipe(ours.get(values.FIELD), 0)
    return Message(parent, name, text, by_player, at, hidden, card, values=tree)


def _character(record: Fields) -> str:
    """pi-roleplay notes her id in its own entries, and in each commit."""
    if label(record.get("customType") or record.get("type")).startswith(pi_facts.PREFIX):
        return label(mapping(record.get("data", record)).get("characterId"))
    details = mapping(mapping(record.get("message")).get("details"))
    return label(mapping(details.get("roleplayCommit")).get("characterId"))
