"""The commits that pi-roleplay leaves in a Pi session: state, events and memories.

Its manual says where they are and what an item holds, but not a commit's exact shape. So each is
looked for under its likely names, and what cannot be read is counted rather than guessed at.
"""

from collections.abc import Callable

from pydantic import JsonValue, ValidationError

from bot.story import proposal, state, targets
from bot.story.records import Change, Event, Evidence, Item, Memory
from bot.story.roster import Roster
from bot.story.targets import Refused
from bot.transfer.conversation import Facts, Fields
from bot.transfer.jsonl import label, mapping

PREFIX = "pi-roleplay-"
# These repeat earlier commits, or hold none.
_WITHOUT_NEWS = ("state", "checkpoint", "archive", "audit", "turn-status")
_OF_A_TURN = ("inline", "sidecar", "repair", "review-accept")
_MOST_ITEMS = 100


def commit_in(record: Fields) -> Fields | None:
    """Gives None for an entry that has none."""
    details = mapping(mapping(record.get("message")).get("details"))
    if commit := mapping(details.get("roleplayCommit")):
        return {"source": "inline"} | commit
    kind, data = label(record.get("customType") or record.get("type")), mapping(record.get("data"))
    if not kind.startswith(PREFIX) or (kind := kind.removeprefix(PREFIX)) in _WITHOUT_NEWS:
        return None
    commit = mapping(data.get("commit") or data.get("roleplayCommit"))
    if not commit and not any(name in data for name in _READERS):
        return None
    source = "review-accept" if kind == "review-decision" else kind
    return {"source": source, "characterId": data.get("characterId")} | (commit or data)


def facts_of(commit: Fields) -> tuple[Facts, int]:
    """Gives what could be read, about the subject `""`, and the number of items that could not."""
    items: list[Item] = []
    unread = 0 if any(name in commit for name in _READERS) else 1
    for name, reader in _READERS.items():
        listed = commit.get(name) or []
        listed = listed if isinstance(listed, list) else [None]
        unread += max(len(listed) - _MOST_ITEMS, 0)
        for data in listed[:_MOST_ITEMS]:
            try:
                items.append(reader(mapping(data)))
            except (ValidationError, Refused):
                unread += 1
    return Facts(tuple(items), of_the_turn=commit["source"] in _OF_A_TURN), unread


def _event(data: Fields) -> Event:
    """Its one player could read everything, so `observedBy` makes no secret of it."""
    event = proposal.EventFields.model_validate(data)
    kept = event.model_dump(include={"kind", "summary", "importance"})
    return Event(id="", evidence=_evidence(data), **kept)


def _memory(data: Fields) -> Memory:
    memory = proposal.MemoryFields.model_validate(data)
    keys = tuple(memory.retrieval_keys)
    return Memory(id="", owner="", summary=memory.summary, keys=keys, evidence=_evidence(data))


def _change(data: Fields) -> Change:
    """As in JSON Patch, `add` sets a named field and is no arithmetic, and `-` ends a list."""
    if isinstance(pointer := data.get("path"), str):
        path = state.segments("/" + pointer.lstrip("/"))
    else:
        path = proposal.Target.model_validate(data.get("target")).path
    value: JsonValue = data.get("value")
    fields = proposal.ChangeFields.model_validate({"op": data.get("op"), "value": value})
    if path[-1] == "-" and len(path) > 1:
        path = path[:-1]
    elif len(path) > 1 and fields.op == "remove":
        fields.value = None
    elif len(path) > 1 and fields.value is not None:
        fields.op = "replace"
    change = targets.change_to(path, fields, "", Roster(), state.State())
    if change.unclear:
        raise Refused("schema", "no_amount")
    return change.model_copy(update={"evidence": _evidence(data)})


def _evidence(data: Fields) -> tuple[Evidence, ...]:
    quotes = proposal.Backed.model_validate({"evidence": data.get("evidence")}).quotes
    return tuple(
        Evidence(source="user" if q.source == "user" else "assistant", quote=q.quote, speaker="")
        for q in quotes
    )


_READERS: dict[str, Callable[[Fields], Item]] = {
    "events": _event,
    "stateChanges": _change,
    "changes": _change,
    "memories": _memory,
}
