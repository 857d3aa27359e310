"""Reading the story's facts: what a turn recorded, the evidence, and the audit."""

from bot.api.inspection import Records
from bot.commands.character_sheet import sheet_order
from bot.commands.character_sheet import show_state as show_state
from bot.commands.command import Answer, Arguments, Context, Visibility, Who, command, secret_if
from bot.i18n import Text
from bot.play.facts import describe, plain
from bot.story.books import AuditLine, Books
from bot.story.entries import Decided
from bot.story.records import Issue, Item, Review
from bot.story.state import Fact, segments
from bot.story.view import View

_MOST_SHOWN = 30
_COMMITS_ON_A_PAGE = 10


class TurnNumber(Arguments):
    turn: int | None = None


@command("turn show", "回合 查看", Who.ANYONE, Visibility.QUIET)
async def show_turn(context: Context, arguments: TurnNumber) -> Answer:
    turn, view = await context.channel.facts.of_turn(arguments.turn), context.table.current.view
    in_full = context.table.is_moderator(context.person)
    waiting = [plain.review(view, review) for review in turn.waiting]
    waiting += [Text("review.a_secret")] * turn.secrets_waiting
    lines = [
        *(_with_quote(view, item) for item in turn.recorded),
        *(_decided(view, review, decision) for review, decision in turn.decided),
        *(Text("state.waiting", what=what) for what in waiting),
        *(Text("state.uncertain", summary=describe.safe(text)) for text in turn.doubts),
        *(_refusal(issue, in_full) for issue in turn.refused),
    ]
    heading = Text("state.turn_heading" if lines else "state.turn_empty", turn=turn.number)
    return Answer([heading, *lines], visibility=secret_if(turn.is_secret))


def _with_quote(view: View, item: Item) -> Text:
    quote = describe.quote(item.evidence)
    return Text("state.quoted", what=plain.item(view, item), quote=quote and f" · {quote}")


def _decided(view: View, review: Review, decision: Decided) -> Text:
    key = "review.accepted" if decision.accepted else "review.rejected"
    what = Text(key, name=describe.safe(decision.by.name), what=plain.review(view, review))
    quote = describe.quote(review.item.evidence)
    return Text("state.quoted", what=what, quote=quote and f" · {quote}")


def _refusal(issue: Issue, in_full: bool) -> Text:
    if not in_full:
        return Text("state.not_recorded", reason=Text(f"state.because_of_{issue.kind}"))
    reason = Text(f"issue.{issue.code}", detail=describe.safe(issue.detail))
    if issue.summary:
        reason = Text("plain.titled", title=describe.safe(issue.summary), value=reason)
    return Text("state.not_recorded", reason=reason)


def evidence_page(view: View, books: Books) -> Answer:
    lines: list[object] = [Text("state.revision_explained", revision=books.revision)]
    for subject, facts in books.state.subjects.items():
        lines += ["", Text("state.subject", name=describe.name(view, subject))]
        lines += [_provenance(view, path, facts[path]) for path in sorted(facts, key=sheet_order)]
    for key, items in (("events", books.events), ("memories", books.memories)):
        if items:
            shown = items[-_MOST_SHOWN:]
            lines += ["", Text(f"state.newest_{key}", shown=len(shown), total=books.total(key))]
            for item in shown:
                what, quote = describe.safe(item.summary, 300), describe.in_quotes(item.quote)
                lines.append(f"• {what} · rev {item.revision} · {item.id} {quote}".rstrip())
    waiting = {review.alias for review in books.reviews.values()}
    for result in books.recent.values():
        issues = tuple(i for i in result.issues if i.kind != "review" or i.detail in waiting)
        if issues or result.uncertainties:
            unsettled = result.model_copy(update={"commit": None, "issues": issues})
            lines += ["", *describe.turn_details(view, unsettled)]
    for persona, output in view.outputs.items():
        name, value = describe.name(view, persona), describe.value(output, 1000)
        lines += ["", Text("state.last_output", name=name, value=value)]
    return Answer([*lines, "", Text("state.whole_record")] if books.revision else lines)


async def commits_page(context: Context, page: int) -> Answer:
    skipped, lines = (page - 1) * _COMMITS_ON_A_PAGE, list[object]()
    found = await context.channel.inspection.commits(skipped, _COMMITS_ON_A_PAGE + 1)
    view = context.table.current.view
    for each in found[:_COMMITS_ON_A_PAGE]:
        lines += ["", Text("state.history_turn", turn=each.turn)] if each.turn else [""]
        if commit := each.commit:
            how = describe.how(commit.source, commit.by)
            lines.append(
                Text("state.history_commit", revision=commit.revision, how=how, id=commit.id)
            )
            lines += [describe.quoted(view, item) for item in commit.items]
        lines += [Text("state.uncertain", summary=describe.safe(u)) for u in each.uncertainties]
    if found[_COMMITS_ON_A_PAGE:]:
        lines += ["", Text("state.history_more", page=page + 1)]
    return Answer(lines[1:] or Text("state.history_empty", page=page))


def audit_page(records: Records) -> Answer:
    books = records.books
    counted = ("events", "changes", "memories", "uncertainties")
    lines = [Text("state.status", revision=books.revision, **{n: books.total(n) for n in counted})]
    if records.checkpoint:
        changed = records.changed_assets
        key = "state.status_assets_changed" if changed else "state.status_checkpoint"
        lines.append(Text(key, revision=records.checkpoint.revision, assets=changed))
    return Answer([*lines, coverage(books), *map(_audit_line, reversed(books.audit))])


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


def _provenance(view: View, path: str, fact: Fact) -> Text:
    quotes = tuple(
        f"{describe.name(view, item.speaker)} {describe.quote([item], 400)}"
        for item in fact.evidence
        if item.quote
    )
    left = fact.turns_left(view.turns, view.table_turns)
    lasting = Text("state.turns_left", count=left) if left else ""
    return Text(
        "state.provenance",
        path=describe.safe("/" + "/".join(map(view.roster.label, segments(path)))),
        value=Text("state.sheet_fact", text=describe.value(fact.value, 1000), left=lasting),
        revision=fact.revision,
        commit=fact.commit,
        how=describe.how(fact.source, fact.by),
        quotes=quotes or Text("state.no_quote"),
    )
