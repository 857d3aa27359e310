"""Reading the story's facts: the character sheet, its evidence, and the audit."""

from itertools import groupby

from bot.commands.command import Answer, Arguments, Context, Visibility, Who, command
from bot.i18n import Text, UserError
from bot.play.facts import describe, plain, turn_notice
from bot.play.table import Table
from bot.story import secrecy
from bot.story.audience import Audience, Witness, is_open, player
from bot.story.books import AuditLine, Books
from bot.story.entries import Finalized
from bot.story.proposal import DOMAINS, SIMULATED_DOMAINS
from bot.story.records import Issue
from bot.story.state import Fact, segments
from bot.story.view import View

_MOST_SHOWN = 30


class TurnNumber(Arguments):
    turn: int | None = None


@command("state show", "状态 查看", Who.ANYONE, Visibility.QUIET, ("state", "角色卡"))
async def show_state(context: Context, _: Arguments) -> Answer:
    view, lines = context.table.current.view, list[object]()
    known = view.books.state.known_to(_reader(context))
    everyone = player(reads_minds=context.table.options.open_minds)
    secret = known != view.books.state.known_to(everyone)
    for subject, facts in known.subjects.items():
        lines.append(Text("state.subject", name=describe.name(view, subject)))
        for _domain, group in groupby(sorted(facts, key=_sheet_order), lambda p: segments(p)[0]):
            paths = list(group)
            shown = tuple(_on_sheet(view, path, facts[path]) for path in paths)
            lines.append(Text("state.sheet_line", domain=describe.domain(paths[0]), facts=shown))
    return Answer(lines or Text("state.empty"), visibility=Visibility.SECRET if secret else None)


@command("turn show", "回合 查看", Who.ANYONE, Visibility.QUIET)
async def show_turn(context: Context, arguments: TurnNumber) -> Answer:
    books, reader = context.table.current.view.books, _reader(context)
    for result in reversed(books.recent.values()):
        audience = books.recent_audiences[result.turn]
        if arguments.turn in (None, result.turn_number) and reader.knows(audience):
            return _turn_details(context, result, audience)
    raise UserError("state.no_such_turn")


def _reader(context: Context) -> Witness:
    table, person = context.table, context.person
    return player(person.id, reads_minds=table.options.open_minds or table.is_moderator(person))


def _turn_details(context: Context, result: Finalized, audience: Audience) -> Answer:
    """A player reads what they witnessed. The model's doubts and slips may tell a secret."""
    table, view, reader = context.table, context.table.current.view, _reader(context)
    everyone = player(reads_minds=table.options.open_minds)
    is_moderator = table.is_moderator(context.person)
    items = [
        item
        for item in (result.commit.items if result.commit else ())
        if is_moderator or secrecy.may_read(reader, item, audience)
    ]
    waiting = [review for review in view.books.reviews.values() if review.turn == result.turn]
    refusals = [issue for issue in result.issues if issue.kind != "review"]
    doubts = result.uncertainties if is_moderator else ()
    lines = [
        *(
            Text("state.quoted", what=plain.item(view, item), quote=quote and f" · {quote}")
            for item in items
            for quote in [describe.quote(item.evidence)]
        ),
        *(Text("state.waiting", what=turn_notice.title(table, each, True)) for each in waiting),
        *(Text("state.uncertain", summary=describe.safe(text)) for text in doubts),
        *(_refusal(issue, is_moderator) for issue in refusals),
    ]
    is_public = is_open(audience) and not (is_moderator and (doubts or refusals))
    is_public = is_public and all(secrecy.may_read(everyone, item, audience) for item in items)
    heading = Text("state.turn_heading" if lines else "state.turn_empty", turn=result.turn_number)
    return Answer([heading, *lines], visibility=None if is_public else Visibility.SECRET)


def _refusal(issue: Issue, in_full: bool) -> Text:
    if not in_full:
        return Text("state.not_recorded", reason=Text(f"state.because_of_{issue.kind}"))
    reason = Text(f"issue.{issue.code}", detail=describe.safe(issue.detail))
    if issue.summary:
        reason = Text("plain.titled", title=describe.safe(issue.summary), value=reason)
    return Text("state.not_recorded", reason=reason)


def evidence(table: Table) -> Answer:
    view = table.scene().view
    books = view.books
    lines: list[object] = [Text("state.revision_explained", revision=books.revision)]
    for subject, facts in books.state.subjects.items():
        lines += ["", Text("state.subject", name=describe.name(view, subject))]
        lines += [_provenance(view, path, facts[path]) for path in sorted(facts, key=_sheet_order)]
    for key, items in (("events", books.events), ("memories", books.memories)):
        if items:
            shown = items[-_MOST_SHOWN:]
            lines += ["", Text(f"state.newest_{key}", shown=len(shown), total=books.total(key))]
            for item in shown:
                what, quote = describe.safe(item.summary, 300), describe.in_quotes(item.quote)
                lines.append(f"• {what} · rev {item.revision} · {item.id} {quote}".rstrip())
    for result in books.recent.values():
        if result.issues or result.uncertainties:
            lines += ["", *describe.turn_details(view, result.model_copy(update={"commit": None}))]
    return Answer(lines)


def audit(table: Table) -> Answer:
    books = table.scene().view.books
    lines = [*_ledger_lines(table), coverage(books)]
    return Answer([*lines, *map(_audit_line, reversed(books.audit))])


def status_lines(table: Table) -> list[Text]:
    view = table.current.view
    books = view.books
    totals = {name: books.total(name) for name in ("events", "changes", "memories")}
    lines = [
        Text("state.status_recorded", **totals),
        Text("state.status_pending", count=len(books.reviews)),
    ]
    if setting := view.simulation.setting:
        key = "sim.status_running" if view.simulation.running else "sim.status_stopped"
        lines.append(Text(key, title=describe.safe(setting.title), tick=view.simulation.number))
    if turns := tuple(books.open_turns[key].number for key in books.repairable()):
        lines.append(Text("state.status_unsynced", turns=turns))
    if table.traits.state_mode == "off":
        lines.append(Text("state.status_off"))
    if damaged := table.current.damaged_checkpoints:
        lines.append(Text("state.status_damaged", entries=tuple(damaged)))
    return lines


def _ledger_lines(table: Table) -> list[Text]:
    view = table.current.view
    counted = ("events", "changes", "memories", "uncertainties")
    totals = {name: view.books.total(name) for name in counted}
    lines = [Text("state.status", revision=view.books.revision, **totals)]
    if saved := view.checkpoint:
        now = table.assets()
        changed = tuple(key for key, then in saved.assets.items() if now.get(key, then) != then)
        key = "state.status_assets_changed" if changed else "state.status_checkpoint"
        lines.append(Text(key, revision=saved.revision, assets=changed))
    return lines


def coverage(books: Books) -> Text:
    offered = books.total("offered")
    called = offered - books.total("missed")
    return Text(
        "state.coverage",
        called=called,
        offered=offered,
        share=f"{called / offered:.0%}" if offered else "—",
        sidecar=books.total("sidecar"),
        incomplete=books.total("incomplete"),
        rejected=books.total("finalized-rejected"),
        repairs=books.total("repair"),
    )


def _audit_line(line: AuditLine) -> Text:
    attempt = line.attempt
    missed = attempt.tool_offered and line.source == "sidecar"
    return Text(
        "state.audit_line",
        **line.model_dump(exclude={"attempt", "source", "status"}),
        source=f"{line.source} ({attempt.route})" if attempt.route else line.source,
        status=f"{line.status} ({attempt.error})" if attempt.error else line.status,
        calls=attempt.tool_calls,
        missed=Text("state.missed") if missed else "",
        model=attempt.model or "—",
        milliseconds=attempt.milliseconds,
    )


def _sheet_order(path: str) -> tuple[int, str]:
    return (*DOMAINS, *SIMULATED_DOMAINS).index(segments(path)[0]), path


def _on_sheet(view: View, path: str, fact: Fact) -> Text:
    field, value = plain.field(view, path), plain.value(fact.value)
    text = Text("plain.titled", title=field, value=value) if field else value
    count = fact.turns_left(view.turns, view.table_turns)
    left = Text("state.turns_left", count=count) if count else ""
    return Text("state.sheet_fact", text=field if field and fact.value is True else text, left=left)


def _provenance(view: View, path: str, fact: Fact) -> Text:
    quotes = tuple(
        f"{describe.name(view, item.speaker)} {describe.quote([item], 400)}"
        for item in fact.evidence
        if item.quote
    )
    approver = describe.safe(fact.by.name) if fact.by else ""
    area = "sim" if fact.source == "tick" else "state"
    return Text(
        "state.provenance",
        path=describe.safe("/" + "/".join(map(view.roster.label, segments(path)))),
        value=describe.value(fact.value, 1000),
        revision=fact.revision,
        commit=fact.commit,
        how=Text(f"{area}.by_{fact.source.replace('-', '_')}", name=approver),
        quotes=quotes or Text("state.no_quote"),
    )
