"""A chat in the terminal: one player, who is also its moderator."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

from bot.chat import Incoming, Person
from bot.commands.command import Form
from bot.commands.dispatcher import Caller, Dispatcher
from bot.commands.json_argument import from_form
from bot.i18n import Text
from bot.platforms.terminal import keyboard
from bot.platforms.terminal.screen import PLACE, Question, Screen
from bot.play import casting
from bot.play.table import Table
from bot.storage.ledger import new_id
from bot.story.entries import Replied
from bot.text.words import fold


class TerminalSession:
    def __init__(self, dispatcher: Dispatcher, history_file: Path) -> None:
        self._dispatcher = dispatcher
        self._stage = dispatcher.stage
        self._history_file = history_file
        self._screen = Screen(interactive=sys.stdin.isatty())
        name = Text("play.terminal_player").render(self._stage.services.settings.language)
        self._player = Person("terminal:player", name, moderator=True)
        self._slow_work: asyncio.Future[None] | None = None
        self._stage.attach(self._screen)

    async def play(self, persona: str | None) -> None:
        """Until the input ends. Each line is answered before the next is read."""
        async with self._stage.at(PLACE) as table:
            await self._take_seat(table, persona)
        await self._stage.recover()
        await self._settle(table)
        if sys.stdin.isatty():
            caller = Caller(PLACE, self._player)
            completer = keyboard.CommandCompleter(self._dispatcher, caller, table.language)
            lines = keyboard.typed_lines(completer, self._history_file)
        else:
            lines = keyboard.piped_lines()
        async for line in lines:
            if fold(line) in (keyboard.QUIT, "/exit", "/退出"):
                break
            line = "/rp help" if fold(line) == "/help" else line
            message = Incoming(PLACE, new_id(), self._player, line, line)
            table.may_tell_again()
            await self._dispatcher.receive(message, self._screen.respond, self._detach)
            await self._await_slow_work(table)
            await self._settle(table)

    def interrupt(self) -> bool:
        """Stops the reply that is being written, or a slow command. False if there is neither."""
        table = self._stage.table(PLACE)
        writing = table.writing is not None
        table.interrupt()
        return writing or bool(self._slow_work and self._slow_work.cancel())

    def _detach(self, work: Callable[[], Awaitable[None]]) -> None:
        self._slow_work = asyncio.ensure_future(work())

    async def _await_slow_work(self, table: Table) -> None:
        if not (work := self._slow_work):
            return
        try:
            await asyncio.wait([work])
        finally:
            self._slow_work = None
            work.cancel()
        if work.cancelled():
            self._screen.note(Text("play.command_stopped").render(table.language))
        else:
            work.result()

    async def _settle(self, table: Table) -> None:
        """Waits for the reply, and puts each question that came with it."""
        await self._stage.settled(PLACE)
        while self._screen.questions:
            asked = self._screen.questions.popleft()
            filling = _fill(asked) if isinstance(asked, Form) else self._choose(asked, table)
            if command := await filling:
                await self._dispatcher.press(
                    Caller(PLACE, self._player), command, self._screen.respond
                )
                await self._stage.settled(PLACE)

    async def _choose(self, question: Question, table: Table) -> str | None:
        if question.text:
            self._screen.note(question.text)
        numbered = {str(n): action for n, action in enumerate(question.actions, 1)}
        choices = "  ".join(f"[{n}] {action.label}" for n, action in numbered.items())
        prompt = Text("play.choose", choices=choices).render(table.language)
        while typed := fold(await keyboard.answer(prompt) or ""):
            if typed in numbered:
                return numbered[typed].command
        return None

    async def _take_seat(self, table: Table, persona: str | None) -> None:
        if table.damage and not persona:
            self._screen.note(Text("play.story_damaged").render(table.language))
        elif persona:
            await casting.return_to(table, table.library.find(persona, table.language))
        elif table.story is None:
            await casting.use(table, casting.usual_lead(table.services, table.language))
        if not sys.stdin.isatty():
            return
        if not table.playing:
            self._screen.note(Text("play.how_to_start").render(table.language))
        else:
            scene = table.scene()
            self._screen.note(Text("play.welcome", name=scene.persona.name).render(table.language))
            last = scene.view.history[-1].body if scene.view.history else None
            if isinstance(last, Replied) and not table.letters:
                self._screen.note(f"{last.name}: {last.text}")


async def _fill(form: Form) -> str | None:
    values = {}
    for field in form.fields:
        if (text := await keyboard.answer(f"{field.label}:", field.text)) is None:
            return None
        values[field.name] = text
    return f"{form.command} {from_form(values)}"
