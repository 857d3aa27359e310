"""Running long work in a process of its own.

On a thread it would hold the interpreter's lock, and its memory would never go back to the system.
A pool's workers would outlive a killed bot, so each job has a process that ends with its parent.
"""

import asyncio
import contextlib
import logging
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

from bot.i18n import UserError

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
_MOST_AT_ONCE = 2
_COMMAND = (sys.executable, "-P", "-m", __name__)  # With -P, nothing is imported from the home.
# By event loop and kind of work, so that an export never waits for imports.
_vacancies: WeakKeyDictionary[object, dict[object, asyncio.Semaphore]] = WeakKeyDictionary()


class _Answer(NamedTuple):
    result: object
    error: Exception | None = None
    trace: str = ""


async def apart(work: Callable[P, Coroutine[Any, Any, T]], *args: P.args, **kwargs: P.kwargs) -> T:
    """`work` is a module's own function. Its arguments, result and errors are pickled."""
    by_work = _vacancies.setdefault(asyncio.get_running_loop(), {})
    async with by_work.setdefault(work, asyncio.Semaphore(_MOST_AT_ONCE)):
        child = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # Nothing there would have secrets taken out.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent to deal with.
        )
        thread = ThreadPoolExecutor(1, "apart")  # The shared threads are few, and turns need them.
        try:
            answer = await asyncio.wrap_future(
                thread.submit(_converse, child, (work, args, kwargs))
            )
        except (OSError, EOFError, pickle.UnpicklingError):
            log.warning("A process apart ended early, with the code %s", child.returncode)
            raise UserError("faults.worker_died") from None
        finally:
            child.kill()
            thread.shutdown(wait=False)
    if answer.error:
        if not isinstance(answer.error, UserError):
            log.error("Where a process apart failed:\n%s", answer.trace)
        raise answer.error
    return cast(T, answer.result)


def _converse(child: "subprocess.Popen[bytes]", job: object) -> _Answer:
    assert child.stdin and child.stdout
    with child:
        pickle.dump(job, child.stdin, pickle.HIGHEST_PROTOCOL)
        child.stdin.flush()
        return _Answer(*pickle.load(child.stdout))


def _serve() -> None:
    work, args, kwargs = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        answer = _Answer(asyncio.run(work(*args, **kwargs)))
    except Exception as error:
        answer = _Answer(None, error, "".join(traceback.format_tb(error.__traceback__)))
    with contextlib.suppress(OSError):
        # As a plain tuple, since this module is `__main__` only here.
        pickle.dump(tuple(answer), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    _serve()
