"""A chat in the terminal: one player, who is also its moderator."""

import asyncio
import secrets
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

from bot.api import CorruptStory, UserError
from bot.chat import Incoming, Person
from bot.commands.command import Form
from bot.commands.dispatcher import Caller, Dispatcher
from bot.commands.json_argument import from_form
from bot.i18n import Text
from bot.platforms.terminal import keyboard
from bot.platforms.terminal.screen import PLACE, Question, Screen
from bot.text.words import fold


class TerminalSession:
    def __init__(self, dispatcher: Dispatcher, history_file: Path) -> None:
        self._dispatcher = dispatcher
        self._host = dispatcher.host
        self._history_file = history_file
        self._screen = Screen(interactive=sys.stdin.isatty())
        self._host.attach(self._screen)
        name = Text("play.terminal_player").render(self._host.language_at(PLACE))
        self._player = Person("terminal:player", name, moderator=True)
        self._channel = dispatcher.channel(Caller(PLACE, self._player))
        self._slow_work: asyncio.Future[None] | None = None

    async def play(self, persona: str | None) -> None:
        """Plays until the input ends. Each line is answered before the next is read."""
        async with self._host.holding_back(PLACE):
            await self._take_seat(persona)
        await self._host.recover()
        await self._settle()
        if sys.stdin.isatty():
            caller = Caller(PLACE, self._player)
            completer = keyboard.CommandCompleter(self._dispatcher, caller, self._channel.language)
            lines = keyboard.typed_lines(completer, self._history_file)
        else:
            lines = keyboard.piped_lines(self._channel.language)
        async for line in lines:
            if fold(line) in (keyboard.QUIT, "/exit", "/退出"):
                break
            line = "/rp help" if fold(line) == "/help" else line
            message = Incoming(PLACE, secrets.token_hex(8), self._player, line, line)
            self._host.repeat_notices(PLACE)
            await self._dispatcher.receive(message, self._screen.respond, self._detach)
            await self._await_slow_work()
            await self._settle()

    def interrupt(self) -> bool:
        """Stops the reply that is being written, or a slow command. False if there is neither."""
        writing = self._channel.turns.interrupt()
        return writing or bool(self._slow_work and self._slow_work.cancel())

    def _detach(self, work: Callable[[], Awaitable[None]]) -> None:
        self._slow_work = asyncio.ensure_future(work())

    async def _await_slow_work(self) -> None:
        if not (work := self._slow_work):
            return
        try:
            await asyncio.wait([work])
        finally:
            self._slow_work = None
            work.cancel()
        if work.cancelled():
            self._note(Text("play.command_stopped"))
        else:
            work.result()

    async def _settle(self) -> None:
        """Waits for the reply, and puts each question that came with it."""
        await self._host.settled(PLACE)
        while self._screen.questions:
            asked = self._screen.questions.popleft()
            filling = _fill(asked) if isinstance(asked, Form) else self._choose(asked)
            if command := await filling:
                await self._dispatcher.press(
                    Caller(PLACE, self._player), command, self._screen.respond
                )
                await self._host.settled(PLACE)

    async def _choose(self, question: Question) -> str | None:
        if question.text:
            self._screen.note(question.text)
        numbered = {str(n): action for n, action in enumerate(question.actions, 1)}
        choices = "  ".join(f"[{n}] {action.label}" for n, action in numbered.items())
        prompt = Text("play.choose", choices=choices).render(self._channel.language)
        while typed := fold(await keyboard.answer(prompt) or ""):
            if typed in numbered:
                return numbered[typed].command
        return None

    async def _take_seat(self, persona: str | None) -> None:
        story = self._channel.story
        try:
            is_new = await story.take_up(persona or "")
        except CorruptStory:
            self._note(Text("play.story_damaged"))
            return
        if not sys.stdin.isatty():
            return
        try:
            status = await story.status()
        except UserError:  # The story has no lead.
            status = None
        if not (status and status.playing):
            self._note(Text("play.how_to_start"))
            return
        self._note(Text("play.welcome", name=status.persona_name))
        for last in () if is_new else await story.transcript(1):
            if last.is_reply:
                self._screen.note(f"{last.name}: {last.text}")

    def _note(self, text: Text) -> None:
        self._screen.note(text.render(self._channel.language))


async def _fill(form: Form) -> str | None:
    values = {}
    for field in form.fields:
        if (text := await keyboard.answer(f"{field.label}:", field.text)) is None:
            return None
        values[field.name] = text
    return f"{form.command} {from_form(values)}"
