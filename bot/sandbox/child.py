"""The program of a sandbox's process. It is run by its path, and imports nothing of the bot's.

Each line that it reads is a request in JSON, and gets one line in answer. It ends with its input.
The engine is given no function of ours, so a script can do nothing but compute.
"""

import json
import signal
import sys
import time
from typing import Any

_STACK_BYTES = 512 * 1024  # Well within the smallest stack that a main thread gets.
_CPU_GRACE_SECONDS = 10

if sys.platform != "win32":
    import resource


def main(engine_folder: str) -> None:
    sys.path.append(engine_folder)
    import quickjs

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to deal with.
    _give_up_rights()
    context = None
    for line in sys.stdin.buffer:
        request, started = json.loads(line), time.process_time()
        _end_if_orphaned(started + request["seconds"])
        answer: dict[str, object]
        try:
            if context is None or request["is_first"]:
                context = quickjs.Context()
                context.set_memory_limit(request["bytes"])
                context.set_max_stack_size(_STACK_BYTES)
            answer = {"value": _run(context, request, started + request["seconds"])}
        except (quickjs.JSException, TimeoutError, UnicodeError) as error:
            answer, context = {"error": str(error)[:200]}, None
        answer["seconds"] = time.process_time() - started
        sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n")
        sys.stdout.buffer.flush()


def _run(context: Any, request: dict[str, Any], deadline: float) -> str:
    """The engine's own limit starts anew with each call, so a chain of promises needs ours."""

    def in_time() -> Any:
        if (left := deadline - time.process_time()) <= 0:
            raise TimeoutError("interrupted")
        context.set_time_limit(left)
        return context

    in_time().eval(request["script"])
    while in_time().execute_pending_job():
        pass
    value = in_time().eval(request["result"])
    return value if isinstance(value, str) else ""


def _give_up_rights() -> None:
    """Even a script that broke out of the engine could then open no file, socket or process."""
    if sys.platform != "win32":
        for limit in (resource.RLIMIT_NOFILE, resource.RLIMIT_NPROC, resource.RLIMIT_CORE):
            resource.setrlimit(limit, (0, 0))


def _end_if_orphaned(deadline: float) -> None:
    """The parent ends a process that is stuck within the engine, unless it was killed itself."""
    if sys.platform != "win32":
        _, most = resource.getrlimit(resource.RLIMIT_CPU)
        if most == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_CPU, (int(deadline) + _CPU_GRACE_SECONDS, most))


if __name__ == "__main__":
    main(sys.argv[1])
