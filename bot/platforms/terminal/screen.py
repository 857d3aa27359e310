"""Printing replies as they are written."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console, Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text as Styled

from bot.chat import Action, Capabilities, Embed, File, Outgoing, Place, Platform, Progress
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
        if response.embeds and self._console.is_terminal:
            self._console.print(*map(_panel, response.embeds), "", soft_wrap=False)
        else:
            self.note(response.plain_text)
        if response.file:
            self.note(_saved(response.file).render(response.language))
        if response.actions:
            self.questions.appendleft(Question("", response.actions))

    def note(self, text: str) -> None:
        self._console.print(text, style="dim", end="\n\n")


def _panel(box: Embed) -> Panel:
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="dim", no_wrap=True)
    rows.add_column(overflow="fold")
    for title, text in box.fields:
        rows.add_row(Styled(title), Styled(text))
    above = Styled(box.text)
    above.highlight_regex("▰+", "green")
    inside = Group(above, rows) if box.text else rows
    return Panel(inside, title=Styled(box.title, "bold cyan"), title_align="left", expand=False)


def _saved(file: File) -> Text:
    try:
        return Text("transfer_out.saved", path=save(file, Path.cwd()))
    except UserError as error:
        return error.text
