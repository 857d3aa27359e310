"""Running long work in a process of its own.

On a thread it would hold the interpreter's lock, and its memory would never go back to the system.
A pool's workers would outlive a killed bot, so each job has a process that ends with its parent.
"""

import asyncio
import contextlib
import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

from bot.i18n import UserError

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
_MOST_AT_ONCE = 2
_SPAWN = multiprocessing.get_context("spawn")  # A fork would copy the bot's threads' locks.
# By event loop and kind of work, so that an export never waits for imports.
_vacancies: WeakKeyDictionary[object, dict[object, asyncio.Semaphore]] = WeakKeyDictionary()
_starting = threading.Lock()
_to_parent: ContextVar[Connection] = ContextVar("to_parent")


class _Answer(NamedTuple):
    result: object
    error: Exception | None = None
    trace: str = ""


async def apart(work: Callable[P, Coroutine[Any, Any, T]], *args: P.args, **kwargs: P.kwargs) -> T:
    """`work` is a module's own function. Its arguments, result and errors are pickled."""
    return await apart_with_news(lambda _: None, work, *args, **kwargs)


async def apart_with_news(
    hear: Callable[[Any], object],
    work: Callable[P, Coroutine[Any, Any, T]],
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    """Does as `apart`. `hear` is called on the event loop with all that the work gives `tell`."""
    loop = asyncio.get_running_loop()

    def on_loop(news: object) -> None:
        loop.call_soon_threadsafe(hear, news)

    by_work = _vacancies.setdefault(loop, {})
    async with by_work.setdefault(work, asyncio.Semaphore(_MOST_AT_ONCE)):
        ours, theirs = _SPAWN.Pipe()
        child = _SPAWN.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs, _running_nothing_else():
            child.start()
        thread = ThreadPoolExecutor(1, "apart")  # The shared threads are few, and turns need them.
        try:
            answer = await asyncio.wrap_future(
                thread.submit(_converse, child, ours, (work, args, kwargs), on_loop)
            )
        except (OSError, EOFError):
            log.warning("A process apart ended early, with the code %s", child.exitcode)
            raise UserError("faults.worker_died") from None
        finally:
            child.kill()
            thread.shutdown(wait=False)
    if answer.error:
        if not isinstance(answer.error, UserError):
            log.error("Where a process apart failed:\n%s", answer.trace)
        raise answer.error
    return cast(T, answer.result)


def tell(news: object) -> None:
    """Sends word of how the work is going, from its process. Elsewhere it does nothing."""
    if pipe := _to_parent.get(None):
        pipe.send(news)


@contextlib.contextmanager
def _running_nothing_else() -> Iterator[None]:
    """Keeps a child from running the main script again, and from importing from the home.

    The script may be someone's own, with no `if __name__` around the part that called us.
    """
    with _starting:
        main, safe_path = sys.modules["__main__"], os.environ.get("PYTHONSAFEPATH", "")
        sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = ModuleType("__main__"), "1"
        try:
            yield
        finally:
            sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = main, safe_path


def _converse(
    child: BaseProcess, pipe: Connection, job: object, hear: Callable[[object], object]
) -> _Answer:
    try:
        with pipe:
            pipe.send(job)
            while not isinstance(sent := pipe.recv(), _Answer):
                hear(sent)
            return sent
    finally:
        child.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to deal with.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):  # Nothing that is printed would have secrets taken out.
        os.dup2(nowhere, stream)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(20_000)  # The work's imports leave no garbage to look for.
    work, args, kwargs = pipe.recv()
    _to_parent.set(pipe)
    try:
        answer = _Answer(asyncio.run(work(*args, **kwargs)))
    except Exception as error:
        answer = _Answer(None, error, "".join(traceback.format_tb(error.__traceback__)))
    pipe.send(answer)
    gc.freeze()  # The parent waits for the exit, which would first walk every object.


def _end_with_parent() -> None:
    """Waits on the parent's handle. On Windows, a read of stdin can hang a library that loads."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
