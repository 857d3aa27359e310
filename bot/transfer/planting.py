"""A conversation as ledger entries.

An entry's id is a digest of its message and of all before it. So a file that has grown or changed
adds only what is new, as branches, and nothing that was played since is touched.
"""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bot import clock
from bot.storage import ledger
from bot.storage.sources import Imported, Row, Stored
from bot.story import snapshot
from bot.story.entries import (
    Audience,
    Body,
    CastChanged,
    Entry,
    LeadChosen,
    Replied,
    Said,
    WorldsChosen,
    chain_hash,
    stored,
)
from bot.story.hashing import canonical, digest
from bot.story.view import View
from bot.text.trees import Tree
from bot.transfer import imported_facts, values
from bot.transfer.conversation import NARRATOR, Conversation, Fields, Message
from bot.transfer.formats.agents import PLAYER
from bot.transfer.speakers import Cast

_CHECKPOINT_GAP = 500  # Messages.
_MOST_ANSWERED = 20
# Each message copies these from the one before it, and each checkpoint has every speaker.
_MOST_IN_A_TURN = 100
_MOST_CHECKPOINTED_SPEAKERS = 5000
_CLOCK_SKEW_MS = 24 * 3600 * 1000


@dataclass
class Planted:
    """What the story lacks."""

    head: int = 0
    entries: list[Row] = field(default_factory=list)
    fields: list[Row] = field(default_factory=list)
    snapshots: list[Row] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Tip:
    """What follows a message hangs from here."""

    entry: Entry  # The message, or the checkpoint after it.
    message_id: str
    unanswered: tuple[str, ...]
    variables: dict[str, str]  # Until the lead's first line takes them.
    turn: tuple[str, ...] = ()  # The messages that the replies just before it answered,
    speakers: tuple[str, ...] = ()  # and whose replies those were.
    revision: int = field(default=0, kw_only=True)
    turns: int = field(default=0, kw_only=True)
    tree: Tree | None = None  # The lead's MVU values, as the file last had them.


class Planter:
    def __init__(self, story: Imported, known: Mapping[str, Stored], cast: Cast) -> None:
        self._story, self._known, self._cast = story, known, cast
        self._planted = Planted()
        self._view = View()
        self._twins: Counter[str] = Counter()

    def plant(self, conversation: Conversation) -> Planted:
        messages = conversation.messages
        depths = {place: depth for depth, place in enumerate(conversation.branch(), 1)}
        answered, times = _answered(messages), self._times(messages)
        tips: dict[int | None, _Tip] = {None: self._opening(conversation, times[0])}
        for place, message in enumerate(messages):
            before = tips[message.parent]
            tip = self._follow(before, message, times[place], place in answered)
            if depth := depths.get(place):
                self._view.apply(tip.entry)
            tip = self._with_facts(tip, before, message, is_shown=bool(depth))
            tips[place] = self._checkpointed(tip, depth)
        self._planted.head = tips[conversation.head].entry.seq
        return self._planted

    def _opening(self, conversation: Conversation, before: int) -> _Tip:
        """What every branch begins with."""
        cast, setup = self._cast, conversation.setup
        bodies: list[Body] = [LeadChosen(persona=cast.lead.id, name=cast.lead.name)]
        bodies += [CastChanged(persona=s.id, name=s.name, founding=True) for s in cast.others]
        bodies += [WorldsChosen(worlds=cast.worlds)] if cast.worlds else []
        bodies += [setup.note] if setup.note else []
        entry = None
        for body in bodies:
            own_id = self._id(entry and entry.id, stored(body))
            entry = self._entry(entry, own_id, before - len(bodies), None, body)
            self._view.apply(entry)
            self._keep(entry, conversation.fields if entry.parent is None else {})
        assert entry
        return _Tip(entry, entry.id, (), setup.variables)

    def _times(self, messages: list[Message]) -> list[int]:
        """A message without a believable date is taken to follow the one before it at once."""
        latest = clock.now() + _CLOCK_SKEW_MS
        times = [m.at if m.at and m.at <= latest else 0 for m in messages]
        first = next((n for n, at in enumerate(times) if at), len(times))
        start = times[first] if first < len(times) else self._story.created_at
        times[0] = times[0] or start - 2 * first
        return times

    def _follow(self, tip: _Tip, message: Message, at: int, answered: bool) -> _Tip:
        speaker, text, unanswered = self._cast.of(message), message.text, tip.unanswered
        who = "" if message.by_player else speaker.id
        variables = tip.variables if who == self._cast.lead.id else {}
        own_id = self._id(
            tip.message_id, who, speaker.name, text, message.hidden, answered, variables
        )
        tree = message.values if who == self._cast.lead.id else None
        body: Body
        turn, speakers = (tip.turn, tip.speakers) if message.hidden else ((), ())
        if message.by_player:
            body = Said(
                speaker=speaker.id, name=speaker.name, text=text, message_id="", addressed=answered
            )
            unanswered = (*unanswered[-_MOST_IN_A_TURN:], own_id) if answered else unanswered
        else:
            answers, unanswered = ((), unanswered) if message.hidden else (unanswered, ())
            if not (answers or message.hidden or message.card == NARRATOR or who in tip.speakers):
                answers, speakers = tip.turn, tip.speakers  # Another of the cast, in the same turn.
            if answers:
                turn, speakers = answers, (*speakers[-_MOST_IN_A_TURN:], who)
            body = Replied(
                persona=speaker.id,
                name=speaker.name,
                text=text,
                answers=answers,
                variables=variables,
                updates=values.updates(who, tip.tree, tree) if tree else (),
            )
        entry = self._entry(tip.entry, own_id, at, () if message.hidden else None, body)
        self._keep(entry, message.fields)
        left = {} if variables else tip.variables
        return _Tip(entry, own_id, unanswered, left, turn, speakers, tree or tip.tree)

    def _with_facts(self, tip: _Tip, before: _Tip, message: Message, is_shown: bool) -> _Tip:
        """Later ids build on these, so a file that was read without them gets a new branch."""
        is_a_turn = isinstance(body := tip.entry.body, Replied) and bool(body.answers)
        tip = replace(tip, revision=before.revision, turns=before.turns + is_a_turn)
        turn = (tip.entry.id, tip.turns) if is_a_turn else None
        for facts in message.facts:
            items = [item.model_dump(mode="json", exclude_defaults=True) for item in facts.items]
            own_id, revision = self._id(tip.message_id, items), tip.revision + 1
            player = self._cast.of(Message(None, PLAYER, "", by_player=True))
            new = imported_facts.entry_for(
                facts, own_id, revision, self._cast.lead.id, player, turn
            )
            entry = self._entry(tip.entry, own_id, 0, None, new)
            if is_shown:
                self._view.apply(entry)
            tip = replace(tip, entry=entry, message_id=own_id, revision=revision)
        return tip

    def _checkpointed(self, tip: _Tip, depth: int | None) -> _Tip:
        """`depth` is None off the head's branch. A stored message keeps what it has, or lacks."""
        own_id = f"{tip.message_id}c"
        body = None
        if own_id not in self._known:
            if not depth or depth % _CHECKPOINT_GAP or tip.message_id in self._known:
                return tip
            if len(self._view.roster.members) > _MOST_CHECKPOINTED_SPEAKERS:
                return tip
            body, data = snapshot.take(self._view, {})
            self._planted.snapshots.append({"seq": self._next_seq, "data": data})
        entry = self._entry(tip.entry, own_id, 0, None, body)
        if depth:
            self._view.mark(entry)
        return replace(tip, entry=entry)

    def _id(self, *content: object) -> str:
        """Swipes can say the very same."""
        own = digest(canonical([self._story.story, *content]))
        self._twins[own] += 1
        return (own if self._twins[own] == 1 else digest(f"{own}{self._twins[own]}"))[:16]

    @property
    def _next_seq(self) -> int:
        return self._story.length + len(self._planted.entries)

    def _entry(
        self, parent: Entry | None, own_id: str, at: int, audience: Audience, body: Body | None
    ) -> Entry:
        above = parent.seq if parent else None
        if known := self._known.get(own_id):
            return Entry(known.seq, above, own_id, known.at, audience, body, known.hash)
        assert body
        at, data = max(at, parent.at + 1 if parent else 0), stored(body)
        own_hash = chain_hash(parent.hash if parent else "", own_id, at, audience, data)
        entry = Entry(self._next_seq, above, own_id, at, audience, body, own_hash)
        self._planted.entries.append(ledger.row_of(self._story.story, entry, body))
        return entry

    def _keep(self, entry: Entry, fields: Fields) -> None:
        if fields:
            self._planted.fields.append({"entry": entry.id, "fields": json.dumps(fields)})


def _answered(messages: list[Message]) -> set[int]:
    """The players' messages that a reply follows. Others are talk, and wait for none."""
    found = set()
    for reply in messages:
        place = None if reply.by_player or reply.hidden else reply.parent
        for _ in range(_MOST_ANSWERED):
            if place is None or not (messages[place].by_player or messages[place].hidden):
                break
            if not messages[place].hidden:
                found.add(place)
            place = messages[place].parent
    return found
