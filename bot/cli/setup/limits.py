"""The questions that keep strangers from spending the operator's credit."""

import re

from bot.cli.setup.draft import Draft
from bot.cli.setup.questions import Questions, amount
from bot.i18n import Text
from bot.settings.values import InvalidValue
from bot.text.words import fold, parse_flag

_ID = re.compile(r"all|(?=.*[0-9])[A-Za-z0-9_:-]+")  # A stray word would shut everybody out.
_CALLS_RANGE = (1, 100_000_000)
_MONEY_RANGE = (0.01, 1_000_000)


def ask_daily_cap(questions: Questions, draft: Draft) -> None:
    """The cap is in money where the provider has stated a price, and otherwise in requests."""
    is_priced = "price" in draft.settings.get("model", {})
    measure, limits = ("money", _MONEY_RANGE) if is_priced else ("calls", _CALLS_RANGE)

    def cap(answer: str) -> str:
        return "" if _declines(answer) else str(amount(answer, *limits))

    questions.say(["", Text("init.about_limits")])
    if most := questions.ask(Text(f"init.daily_{measure}"), "", cap):
        overall = {measure: float(most) if is_priced else int(float(most))}
        draft.settings.setdefault("limits", {})["daily"] = {"overall": overall}


def ask_allow_list(questions: Questions, draft: Draft) -> None:
    questions.say(Text("init.about_ids"))
    servers = questions.ask(Text("init.allowed_servers"), "", _ids).split()
    if servers and "all" not in servers:
        limits = draft.settings.setdefault("limits", {})
        limits["allowed_servers"] = servers
        if people := questions.ask(Text("init.allowed_people"), "", _ids).split():
            limits["allowed_private_chats"] = people


def _ids(answer: str) -> str:
    words = [] if _declines(answer) else re.findall(r"[^\s,，、;；]+", answer)
    # An id's case may matter, so only what is typed in full width is folded.
    ids = [fold(word) if word.isdecimal() or fold(word) == "all" else word for word in words]
    if not all(map(_ID.fullmatch, ids)):
        raise InvalidValue("init.needs_ids")
    return " ".join(ids)


def _declines(answer: str) -> bool:
    return fold(answer) in ("", "none", "无") or parse_flag(answer) is False
