"""What came of an import, for people."""

from collections.abc import Callable

from bot.i18n import Text
from bot.transfer.outcome import Outcome


def report(outcomes: list[Outcome], safe: Callable[[str], str] = str) -> list[Text]:
    """A line for each file, then the totals. Failures come last, where they are seen."""
    lines = []
    for outcome in sorted(outcomes, key=lambda o: (bool(o.error), bool(o.warnings))):
        facts = vars(outcome) | {"file": safe(outcome.file), "name": safe(outcome.name or "")}
        lines.append(Text(f"transfer.report_{state_of(outcome)}", **facts))
        lines += [Text("transfer.report_warning", text=warning) for warning in outcome.warnings]
    return [*lines, totals(outcomes)]


def totals(outcomes: list[Outcome]) -> Text:
    states = [state_of(outcome) for outcome in outcomes]
    failed, unchanged, skipped = map(states.count, ("failed", "unchanged", "skipped"))
    imported = len(states) - failed - unchanged - skipped
    return Text("transfer.totals", imported=imported, unchanged=unchanged, failed=failed)


def has_stories(outcomes: list[Outcome]) -> bool:
    return any(state_of(outcome) == "story" for outcome in outcomes)


def state_of(outcome: Outcome) -> str:
    """Gives `failed`, `unchanged`, `skipped`, `story`, or the kind of asset that was added."""
    if outcome.error:
        return "failed"
    if outcome.unchanged or not outcome.id:
        return "unchanged" if outcome.id else "skipped"
    return "story" if outcome.kind in ("chat", "log") else outcome.kind
