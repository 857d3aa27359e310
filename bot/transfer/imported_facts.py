"""What another program recorded after a message, as an entry of ours."""

from bot.story.entries import Finalized, Written
from bot.story.hashing import digest
from bot.story.records import Attempt, Change, Commit, Event, Item, Memory, Moderator
from bot.transfer.conversation import Facts
from bot.transfer.speakers import Speaker


def entry_for(
    facts: Facts, key: str, revision: int, lead: str, player: Speaker, turn: tuple[str, int] | None
) -> Finalized | Written:
    """`turn` is the id and number of the reply that they follow. They then rewind with it."""
    items = [
        _owned(item, digest(f"{key}{place}")[:16], lead, player.id)
        for place, item in enumerate(facts.items)
    ]
    turn = turn if facts.of_the_turn else None
    commit = Commit(
        id=f"commit-{key}",
        source="inline" if turn else "manual",
        revision=revision,
        state_hash="",  # The states of the other branches are never built.
        events=tuple(item for item in items if isinstance(item, Event)),
        changes=tuple(item for item in items if isinstance(item, Change)),
        memories=tuple(item for item in items if isinstance(item, Memory)),
        by=None if turn else Moderator(id=player.id, name=player.name),
    )
    if not turn:
        return Written(commit=commit)
    return Finalized(
        turn=turn[0],
        turn_number=turn[1],
        source="inline",
        status="finalized",
        attempt=Attempt(),
        commit=commit,
        inherited=True,  # No model of ours was asked, so it stays out of the audit.
    )


def _owned(item: Item, key: str, lead: str, player: str) -> Item:
    evidence = tuple(
        each.model_copy(update={"speaker": player if each.source == "user" else lead})
        for each in item.evidence
    )
    if isinstance(item, Change):
        return item.model_copy(update={"subject": lead, "evidence": evidence})
    own = {"id": f"mem-{key}", "owner": lead} if isinstance(item, Memory) else {"id": f"evt-{key}"}
    return item.model_copy(update={**own, "evidence": evidence})
