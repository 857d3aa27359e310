"""Asking the operator, at a terminal or through a pipe."""

import re
import sys
from collections.abc import Callable, Sequence

import typer

from bot.i18n import Language, Text, render
from bot.settings.values import InvalidValue
from bot.text.words import fold

_AMOUNT = re.compile(r"[$¥]?([0-9]{1,3}(?:[, _][0-9]{3})+|[0-9]{1,12}(?:\.[0-9]+)?) ?(k|m|万)?")
_FACTORS = {None: 1, "k": 1000, "万": 10_000, "m": 1_000_000}


class Questions:
    def __init__(self) -> None:
        self.language: Language = "en"
        # A pipe's answers are written in advance, so its questions never depend on a server.
        self.at_terminal = sys.stdin.isatty()
        self.may_run_out = False  # Once a pipe has ended, what is still asked takes its default.

    def say(self, text: object, language: Language | None = None) -> None:
        typer.echo(render(text, language or self.language))

    def ask(
        self,
        question: Text,
        default: str | None = None,
        check: Callable[[str], str] = str,
        hidden: bool = False,
    ) -> str:
        """Asks until `check` raises no InvalidValue, and gives what that returns."""
        while True:
            try:
                return check(self._answer(question, default, hidden).strip())
            except InvalidValue as error:
                self.say(error.text)

    def pick(self, question: Text, choices: Sequence[object]) -> int:
        """Takes a choice's number or one of its words, and gives its index."""
        labels = [render(choice, self.language) for choice in choices]
        self.say(["", question, *numbered(labels)])

        def index_of(answer: str) -> str:
            for index, label in enumerate(labels):
                words = fold(label).replace("(", " ").replace(")", " ").split()
                if fold(answer) in (str(index + 1), fold(label), *words):
                    return str(index)
            raise InvalidValue("init.pick_a_number", most=len(labels))

        return int(self.ask(Text("init.choice"), "1", index_of))

    def _answer(self, question: Text, default: str | None, hidden: bool) -> str:
        prompt, is_hidden = question.render(self.language), hidden and self.at_terminal
        try:
            return str(
                typer.prompt(prompt, default, hide_input=is_hidden, show_default=bool(default))
            )
        except typer.Abort as abort:
            has_ended = isinstance(abort.__context__, EOFError) and not self.at_terminal
            if not (has_ended and self.may_run_out) or default is None:
                raise
            typer.echo(default)
            return default


def numbered(labels: Sequence[str]) -> list[str]:
    return [f"  {number}. {label}" for number, label in enumerate(labels, 1)]


def amount(answer: str, least: float, most: float) -> float:
    """Reads a number as people type one, such as `32,000`, `32k` or `3万`."""
    if found := _AMOUNT.fullmatch(fold(answer)):
        value = float(re.sub("[, _]", "", found[1])) * _FACTORS[found[2]]
        if least <= value <= most:
            return value
    raise InvalidValue("init.needs_amount", least=f"{least:,}", most=f"{most:,}")
