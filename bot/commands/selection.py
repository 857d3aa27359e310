"""Which pending items `/rp review accept` and `reject` mean. Nothing is ever guessed."""

import re
from dataclasses import dataclass

from bot.i18n import UserError
from bot.play.facts import describe
from bot.text.words import fold

_RISKS = {"medium": "medium", "high": "high", "中": "medium", "高": "high", "重要": "high"}


@dataclass(frozen=True)
class Selection:
    ref: str = ""
    batch: bool = False
    risk: str = ""
    yes: bool = False
    preview: str = ""  # The token of a preview whose button was pressed.

    @property
    def turn(self) -> str:
        """Gives the turn whose items a notice's button stands for, if that is what was pressed."""
        return self.ref.removeprefix("turn-") if self.ref.startswith("turn-") else ""


def read_selection(text: str) -> Selection:
    # Phones turn two hyphens into a dash.
    words = re.sub(r"--risk\s+", "--risk=", re.sub(r"[—–]+", "--", fold(text))).split()
    refs, risks, batch, yes, preview = [], set(), False, False, ""
    for word in words:
        option, _, given = word.partition("=")
        if word in ("--yes", "确认"):
            yes = True
        elif word in ("all", "--all", "全部"):
            batch = True
        elif word in _RISKS or (option == "--risk" and given in _RISKS):
            risks.add(_RISKS[given or word])
        elif option == "--preview":
            preview = given
        elif word.startswith("-"):
            raise UserError("review.unknown_option", option=describe.safe(word, 40))
        else:
            refs.append(word)
    if refs and (batch or risks):
        raise UserError("review.mixed")
    if len(refs) > 1 or len(risks) > 1:
        raise UserError("review.surplus")
    if not (refs or batch or risks or preview):
        raise UserError("review.which")
    return Selection("".join(refs), batch or bool(risks), "".join(risks), yes, preview)
