"""Reading lines: with editing, history and completion at a terminal, plainly from a pipe."""

import asyncio
import contextlib
import io
import sys
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from bot.commands import parser
from bot.commands.dispatcher import Caller, Dispatcher
from bot.i18n import Language, UserError
from bot.text.files import decode, whole_lines

QUIT = "/quit"


async def typed_lines(completer: Completer, history: Path) -> AsyncIterator[str]:
    history.parent.mkdir(parents=True, exist_ok=True)
    history.touch(0o600)
    session: PromptSession[str] = PromptSession(
        [("bold", "> ")], history=FileHistory(history), completer=completer
    )
    while True:
        try:
            yield await session.prompt_async(handle_sigint=False)
        except (EOFError, KeyboardInterrupt):
            return


async def answer(question: str, prefilled: str = "") -> str | None:
    """None for Ctrl+C or Ctrl+D."""
    session: PromptSession[str] = PromptSession(f"{question} ")
    try:
        return await session.prompt_async(default=prefilled, handle_sigint=False)
    except (EOFError, KeyboardInterrupt):
        return None


async def piped_lines(language: Language = "en") -> AsyncIterator[str]:
    loop = asyncio.get_running_loop()
    blocks: asyncio.Queue[bytes | None] = asyncio.Queue()
    room = threading.Semaphore(0)  # A pipe may be endless, so it is read only as it is played.

    def read() -> None:
        # Unbuffered, and on a daemon thread, so that a silent pipe cannot hold up the exit.
        with (
            contextlib.suppress(RuntimeError),
            open(sys.stdin.fileno(), "rb", 0, closefd=False) as pipe,
        ):
            for block in whole_lines(pipe.read):
                loop.call_soon_threadsafe(blocks.put_nowait, block)
                room.acquire()
            loop.call_soon_threadsafe(blocks.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (block := await blocks.get()) is not None:
        decoded = decode(block)
        for warning in decoded.warnings:
            print(warning.render(language), file=sys.stderr)
        for line in io.StringIO(decoded.text):
            yield line
        room.release()


class CommandCompleter(Completer):
    def __init__(self, dispatcher: Dispatcher, caller: Caller, language: Language) -> None:
        self._dispatcher = dispatcher
        self._caller = caller
        self._phrases = {
            f"/rp {c.path}": c.description.render(language) for c in dispatcher.commands
        }
        self._phrases[QUIT] = ""

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterable[Completion]:
        text = document.text_before_cursor
        for phrase, about in self._phrases.items():
            if text and phrase.startswith(text):
                yield Completion(phrase, -len(text), display_meta=about)

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        for completion in self.get_completions(document, complete_event):
            yield completion
        with contextlib.suppress(UserError):
            for completion in await self._arguments(document.text_before_cursor):
                yield completion

    async def _arguments(self, text: str) -> list[Completion]:
        if not parser.is_command(text):
            return []
        command, rest = parser.find_command(text, self._dispatcher.commands)
        words = rest.split() + ([""] if text[-1].isspace() else [])
        if not 0 < len(words) <= len(command.parameters):
            return []
        values = dict(zip((p.name for p in command.parameters), words, strict=False))
        found = await self._dispatcher.suggest(self._caller, command, list(values)[-1], values)
        return [Completion(s.value, -len(words[-1]), s.label or s.value) for s in found]
