"""Whether the facts that a model has recorded in the scripted scene are the right ones."""

import re
from collections.abc import Iterator

from bot.app.doctor.findings import Result
from bot.app.doctor.scene import (
    GUEST,
    GUESTS_COINS,
    INNKEEPERS_COINS,
    PAYMENT,
    PERSONA,
    Scene,
    Turn,
)
from bot.i18n import Language, Text
from bot.text.clean import one_line

_SHOWN_CHARACTERS = 100
_HAIR = re.compile(r"hair|\bbob(?:bed)?\b|[头短长黑]发|发[型长式]|/发", re.IGNORECASE)
_SHORT = re.compile(
    r"\b(?:short|crop|bob|trim|shorn|(?:hair)?cut|ears?\b|earlobe|chin\b|jaw)|[短剪耳]",
    re.IGNORECASE,
)
_NOT_CUT = re.compile(
    r"\b(?:uncut|(?:not|never|to be|about to|wants to|will) (?:yet |been |be )?(?:cut|short)"
    r"|(?:still|stays|remains) (?:long|shoulder))|[未没不]有?剪|[想要]剪",
    re.IGNORECASE,
)


def judge_facts(scene: Scene, language: Language) -> Iterator[Result]:
    if scene.state_mode == "off":
        yield "note", Text("trial.facts_off")
        return
    haircut, payment, _ = scene.turns
    yield _haircut(haircut)
    yield _payment(payment, f"/inventory/{Text('trial.coins').render(language)}")


def _haircut(turn: Turn) -> Result:
    """Words can only roughly be judged, so what was recorded is shown either way."""
    hair = [
        one_line(f"{path.removeprefix('/')}: {fact.value}", _SHOWN_CHARACTERS)
        for path, fact in turn.facts.get(PERSONA, {}).items()
        if path.startswith("/appearance") and _HAIR.search(f"{path} {fact.value}")
    ]
    if not hair:
        return "problem", Text("trial.haircut_missed", why=_why_missed(turn))
    for fact in hair:
        if _SHORT.search(fact) and not _NOT_CUT.search(fact):
            return "fine", Text("trial.haircut_recorded", fact=fact)
    return "problem", Text("trial.haircut_wrong", fact=hair[0])


def _payment(turn: Turn, purse: str) -> Result:
    before = (INNKEEPERS_COINS, GUESTS_COINS)
    due = (INNKEEPERS_COINS + PAYMENT, GUESTS_COINS - PAYMENT)
    facts = (turn.facts.get(subject, {}).get(purse) for subject in (PERSONA, GUEST))
    held = tuple(fact.value if fact else 0 for fact in facts)
    if held == due:
        return "fine", Text("trial.paid")
    if held == before:
        return "problem", Text("trial.payment_missed", why=_why_missed(turn))
    if held in ((due[0], before[1]), (before[0], due[1])):
        return "note", Text("trial.payment_half")
    innkeeper, guest = (one_line(str(amount), _SHOWN_CHARACTERS) for amount in held)
    return "problem", Text(
        "trial.payment_wrong", innkeeper=innkeeper, guest=guest, hers=due[0], theirs=due[1]
    )


def _why_missed(turn: Turn) -> Text:
    if turn.trouble:
        return turn.trouble
    kinds = {issue.kind for issue in turn.issues}
    if "evidence" in kinds:
        return Text("trial.why_evidence")
    return Text("trial.why_refused" if kinds - {"review"} else "trial.why_not_proposed")
