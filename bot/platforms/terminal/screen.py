"""Printing replies as they are written."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from bot.chat import Action, Capabilities, File, Outgoing, Place, Platform, Progress
from bot.commands.command import Form
from bot.commands.dispatcher import Response
from bot.i18n import Text, UserError
from bot.saving import save

PLACE = Place("terminal", "terminal:local", "terminal:local", private=True)
_PRINTED = "printed"


@dataclass(frozen=True)
class Question:
    text: str
    actions: tuple[Action, ...]


class Screen(Platform):
    name = PLACE.platform

    def __init__(self, interactive: bool) -> None:
        self._console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        self.capabilities = Capabilities(
            0.05 if interactive else 0.5,
            actions=interactive,
            forms=interactive,
            file_mib=None,
            local_files=True,
        )
        self.questions: deque[Question | Form] = deque()  # To put to the player next.

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        if message.voice is None:
            if message.actions and not message.quiet:
                self.questions.append(Question(message.text, message.actions))
            else:
                self.note(message.text)
            return
        printed = progress.shown.get(_PRINTED, "")
        if not message.text.startswith(printed):  # Printed text cannot be taken back.
            self._console.print(" ✗", style="red")
            printed = ""
        if message.text and not printed:
            self._console.print(f"{message.voice.name}: ", style="bold cyan", end="")
        ending = "\n\n" if message.text and not message.draft else ""
        self._console.file.write(message.text[len(printed) :] + ending)
        self._console.file.flush()
        progress.shown[_PRINTED] = message.text

    async def respond(self, response: Response) -> None:
        if response.form and self.capabilities.forms:
            self.questions.appendleft(response.form)
            return
        self.note(response.plain_text)
        if response.file:
            self.note(_saved(response.file).render(response.language))
        if response.actions:
            self.questions.appendleft(Question("", response.actions))

    def note(self, text: str) -> None:
        self._console.print(text, style="dim", end="\n\n")


def _saved(file: File) -> Text:
    try:
        return Text("transfer_out.saved", path=save(file, Path.cwd()))
    except UserError as error:
        return error.text
