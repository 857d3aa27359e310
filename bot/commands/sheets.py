"""Reading the story's facts: the character sheet, its evidence, and the audit."""

from itertools import groupby

from bot.commands.command import Answer, Arguments, Context, Visibility, Who, command
from bot.i18n import Text, UserError
from bot.play.facts import describe
from bot.play.table import Table
from bot.story.audience import is_open, player
from bot.story.books import AuditLine, Books
from bot.story.proposal import DOMAINS, SIMULATED_DOMAINS
from bot.story.state import Fact, segments
from bot.story.view import View

_MOST_SHOWN = 30


class TurnNumber(Arguments):
    turn: int | None = None


@command("state show", "状态 查看", Who.ANYONE, Visibility.QUIET, ("state", "角色卡"))
async def show_state(context: Context, _: Arguments) -> Answer:
    view = context.table.scene().view
    known, lines = view.books.state.known_to(player(context.person.id)), list[object]()
    secret = known != view.books.state.known_to(player())
    for subject, facts in known.subjects.items():
        lines.append(Text("state.subject", name=describe.name(view, subject)))
        for _domain, group in groupby(sorted(facts, key=_sheet_order), lambda p: segments(p)[0]):
            paths = list(group)
            shown = tuple(_on_sheet(view, path, facts[path]) for path in paths)
            lines.append(Text("state.sheet_line", domain=describe.domain(paths[0]), facts=shown))
    text = [*lines, f"rev {view.books.revision}"] if lines else Text("state.empty")
    return Answer(text, visibility=Visibility.SECRET if secret else None)


@command("turn show", "回合 查看", Who.ANYONE, Visibility.QUIET)
async def show_turn(context: Context, arguments: TurnNumber) -> Answer:
    view = context.table.scene().view
    for result in reversed(view.books.recent.values()):
        audience = view.books.recent_audiences[result.turn]
        if arguments.turn in (None, result.turn_number) and player(context.person.id).knows(
            audience
        ):
            visibility = None if is_open(audience) else Visibility.SECRET
            return Answer(describe.turn_details(view, result), visibility=visibility)
    raise UserError("state.no_such_turn")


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
    return Answer([coverage(books), *map(_audit_line, reversed(books.audit))])


def status_lines(table: Table) -> list[Text]:
    view, damaged = table.current.view, table.current.damaged_checkpoints
    books = view.books
    totals = {
        name: books.total(name) for name in ("events", "changes", "memories", "uncertainties")
    }
    lines = [
        Text("state.status", revision=books.revision, **totals),
        Text("state.status_pending", count=len(books.reviews)),
    ]
    if setting := view.simulation.setting:
        key = "sim.status_running" if view.simulation.running else "sim.status_stopped"
        lines.append(Text(key, title=describe.safe(setting.title), tick=view.simulation.number))
    if turns := tuple(books.open_turns[key].number for key in books.repairable()):
        lines.append(Text("state.status_unsynced", turns=turns))
    if table.traits.state_mode == "off":
        lines.append(Text("state.status_off"))
    if books.audit:
        lines += [Text("state.status_last", line=_audit_line(books.audit[-1])), coverage(books)]
    if saved := view.checkpoint:
        now = table.assets()
        changed = tuple(key for key, then in saved.assets.items() if now.get(key, then) != then)
        key = "state.status_assets_changed" if changed else "state.status_checkpoint"
        lines.append(Text(key, revision=saved.revision, assets=changed))
    return [*lines, Text("state.status_damaged", entries=tuple(damaged))] if damaged else lines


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
    field, value = describe.field(view, path), describe.value(fact.value, 1000)
    text = field if field and fact.value is True else f"{field}: {value}" if field else value
    left = Text("state.turns_left", count=fact.until - view.turns) if fact.until else ""
    return Text("state.sheet_fact", text=text, left=left)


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
