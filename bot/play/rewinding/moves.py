"""Rewinding. Each move is one transaction, after which the channel is brought into line."""

from collections.abc import Mapping, Sequence

from bot.chat import Outgoing, Person
from bot.i18n import Text, UserError
from bot.play import showing
from bot.play.facts import notices, numbering, plain, turn_notice
from bot.play.media import speaking
from bot.play.rewinding import retraction
from bot.play.rewinding.last_turn import LastTurn, last_turn
from bot.play.table import Table
from bot.storage import branches, posts, replay
from bot.storage.branches import Move
from bot.storage.database import Transaction
from bot.storage.ledger import Story, new_id
from bot.storage.outbox import Letter
from bot.story import carry, secrecy
from bot.story.accounts import account_of
from bot.story.audience import Audience, is_open, player
from bot.story.entries import Body, Decided, Entry, Finalized, Ordered, Replied, Said, Written
from bot.story.records import Review


async def swipe(table: Table, turn: LastTurn, sibling: Entry) -> None:
    assert isinstance(sibling.body, Replied)
    results = await table.services.database.run(branches.referring_to, table.current.id, sibling.id)
    table.turns.cancel_writing()
    position = [entry.id for entry in turn.siblings].index(sibling.id) + 1
    letter = await _in_place_of(table, turn, sibling.body, position, len(turn.siblings))
    await rebuild(table, turn.tail, [*turn.others, sibling, *results], letters=[letter])
    for entry_id in turn.reply.answers:
        if edit := table.scene().view.edits.get(entry_id):
            await retraction.warn_moderators(table, entry_id, edit)


async def reword(table: Table, turn: LastTurn, reply: Replied) -> None:
    """Writes a sibling that keeps the facts which its text still backs."""
    copies = carry.reworded(turn.own, reply, new_id())
    count = len(turn.siblings) + 1
    letter = await _in_place_of(table, turn, reply, count, count)
    await rebuild(table, turn.tail, [*turn.others, *copies], letters=[letter])


async def _in_place_of(
    table: Table, turn: LastTurn, reply: Replied, position: int, count: int
) -> Letter:
    """What a script shows of the variables must not have the other reply's changes."""
    before = None
    if table.scripts.of(table.persona(reply.persona)):
        move = rebuilding(table, turn.tail, turn.others)
        before = await table.services.database.run(branches.preview, table.current, move)
        await showing.search_ahead(table, reply, showing.Posting(before))
    return notices.reply(table, reply, turn.asked, True, position, count, before)


async def undo(table: Table, turn: LastTurn) -> None:
    """Takes back its messages, and every reply to them, and the steps of the turn order since."""
    table.turns.cancel_writing()
    replies = turn.replies
    slots = [notices.slot_of(table, reply) for reply in replies.values()]
    gone = [Letter(Outgoing(table.place, ""), replaces=slot, slot=slot) for slot in slots]
    kept = [
        e for e in turn.tail if e.id not in turn.reply.answers and carry.turn_of(e) not in replies
    ]
    if is_open(turn.entry.audience):
        kept = [e for e in kept if not (isinstance(e.body, Ordered) and e.body.is_step)]
    await rebuild(table, turn.tail, kept, letters=gone if is_open(turn.entry.audience) else [])
    if not (table.platform.capabilities.edits and is_open(turn.entry.audience)):
        return
    try:
        newest = await last_turn(table)  # It gets its buttons back.
    except UserError:
        return
    if await table.services.database.run(posts.parts, table.place.channel, newest.slot):
        place = newest.position, len(newest.siblings)
        await showing.search_ahead(table, newest.reply, showing.Posting())
        await table.record(letters=[notices.reply(table, newest.reply, newest.asked, True, *place)])


async def take_back_unanswered(table: Table, person: Person) -> bool:
    """Undoes a turn that has no reply yet. Gives False unless it is this person's."""
    view = table.current.view
    speakers = {account_of(n.body.speaker) for n in view.asking if isinstance(n.body, Said)}
    if any(queue.answered for queue in view.cast.queues.values()):
        return False
    if not (
        speakers == {person.id} or (speakers and not view.turns and table.is_moderator(person))
    ):
        return False
    first = min(line.entry.seq for line in view.waiting.values())
    tail = await table.services.database.run(replay.since, table.current, first)
    table.turns.interrupt()
    await rebuild(table, tail, [entry for entry in tail if entry.id not in view.waiting])
    return True


async def go(table: Table, seq: int) -> None:
    """Moves to an entry, as the story stood then. The lead stays, however far back that is."""
    if not await table.services.database.run(replay.has, table.current.id, seq):
        raise UserError("branch.no_place", number=seq)
    table.turns.interrupt()

    def rewind(transaction: Transaction, story: Story) -> Story:
        posts.forget(transaction, table.place.channel)  # An old reply is no place for a retry.
        return branches.go_to(transaction, story, seq, table.services.history_tokens)

    await _apply(table, rewind, [], [], [], None, {})


def rebuilding(table: Table, tail: Sequence[Entry], wanted: Sequence[Entry]) -> Move:
    return lambda connection, story: branches.rebuild(
        connection, story, tail, wanted, table.services.history_tokens
    )


async def rebuild(
    table: Table,
    tail: Sequence[Entry],
    wanted: Sequence[Entry],
    *bodies: Body,
    letters: Sequence[Letter] = (),
    audience: Audience = None,
) -> None:
    """`bodies` are new entries to follow, witnessed by `audience`."""
    results = [entry.body for entry in (*tail, *wanted) if isinstance(entry.body, Finalized)]
    touched = [review for result in results for review in result.reviews]
    before, after = (_replies_by_slot(table, entries) for entries in (tail, wanted))
    changed = {
        slot: after.get(slot) for slot in before | after if before.get(slot) != after.get(slot)
    }
    letters = [*speaking.withdrawals(table, [slot for slot in changed if slot in before]), *letters]
    for body in bodies:  # The notice of a new reply is left to whatever settles its facts.
        if isinstance(body, Replied):
            changed.pop(notices.slot_of(table, body), None)
    await _apply(
        table, rebuilding(table, tail, wanted), bodies, letters, touched, audience, changed
    )
    await _report_skipped(table, tail)
    for slot, reply_id in changed.items():
        if reply_id:
            speaking.follow(table, reply_id, slot)


def _replies_by_slot(table: Table, entries: Sequence[Entry]) -> dict[str, str]:
    return {
        notices.slot_of(table, entry.body): entry.id
        for entry in entries
        if isinstance(entry.body, Replied) and entry.body.answers
    }


async def _apply(
    table: Table,
    rewind: Move,
    bodies: Sequence[Body],
    letters: Sequence[Letter],
    touched: Sequence[Review],
    audience: Audience,
    changed: Mapping[str, str | None],
) -> None:
    """`changed` gives the turn, or None, for each slot whose reply is now another."""
    before = table.current.view.books
    await table.record(*bodies, letters=letters, audience=audience, rewind=rewind)
    table.prompts.forget_branch()
    after, edits = table.current.view.books, table.platform.capabilities.edits
    rewritten = {notices.slot_of(table, body) for body in bodies if isinstance(body, Replied)}
    gone, returned, decided = [], [], []
    for review in ({item.id: item for item in touched} | before.reviews | after.reviews).values():
        was, now = (
            books.reviews.get(review.id) or books.decisions.get(review.id)
            for books in (before, after)
        )
        if was and not now:
            gone.append(review)
        elif isinstance(now, Review) and not isinstance(was, Review):
            returned.append(review)
        elif isinstance(now, Decided) and not isinstance(was, Decided):
            decided.append((review, now))
    moved = [*gone, *(review for review, _ in decided), *returned] if edits else returned
    turns = {r.notice: r.turn for r in moved if r.notice and r.notice not in rewritten}
    await turn_notice.refresh(table, {**turns, **changed})

    own_cards = notices.withdrawn(table, gone)
    for review, decision in decided:
        own_cards += notices.rewritten(table, review, notices.verdict(decision))
    for review in returned:
        own_cards += notices.rewritten(table, review, None)
    if not edits:
        older = [review for review in returned if not review.notice]
        own_cards += notices.cards(table, await numbering.of(table, older))
    if own_cards:
        await table.record(letters=own_cards)


async def _report_skipped(table: Table, tail: Sequence[Entry]) -> None:
    applied = {e.id for e in tail if isinstance(e.body, Written | Decided) and not e.body.skipped}
    if not applied:
        return
    everyone = player(reads_minds=table.options.open_minds)
    for entry in await table.services.database.run(replay.since, table.current, tail[0].seq):
        body = entry.body
        if (
            entry.id in applied
            and isinstance(body, Written | Decided)
            and body.skipped
            and body.commit
            and secrecy.may_read(everyone, body.commit.items[0], entry.audience)
        ):
            what = plain.item(table.current.view, body.commit.items[0])
            table.tell(Text("branch.skipped", what=what))
