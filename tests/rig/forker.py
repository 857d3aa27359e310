"""A program that loads the bot once, and then forks a `talekeep` for each request.

It is run by `forking.py`. Each fork goes on as `python -m bot` would after those imports, and ends
as that would.
"""

import contextlib
import gc
import importlib
import json
import os
import runpy
import socket
import sys

LONGEST_REQUEST = 2**20


def serve(requests):
    """Returns only in a fork, with the request that it is for."""
    while True:
        request, files, *_ = socket.recv_fds(requests, LONGEST_REQUEST, 3)
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if not request:  # The tests have ended.
            os._exit(0)
        if not os.fork():
            requests.close()
            return json.loads(request), files
        for file in files:
            os.close(file)


def fork_and_watch(news, stdin, output):
    """Returns only in the new process. Its parent writes down its id, and later its exit code."""
    if not (pid := os.fork()):
        for file, standard in ((stdin, 0), (output, 1), (output, 2)):
            os.dup2(file, standard)
        for file in (news, stdin, output):
            os.close(file)
        return
    try:
        os.close(stdin)
        os.close(output)
        os.write(news, b"%d\n" % pid)
        os.write(news, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def main():
    requests, *modules = sys.argv[1:]
    gc.disable()
    for module in modules:
        importlib.import_module(module)
    gc.freeze()
    gc.enable()
    request, files = serve(socket.socket(fileno=int(requests)))
    fork_and_watch(*files)
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    sys.path.insert(0, request["folder"])
    sys.argv[1:] = request["arguments"]
    runpy.run_module("bot", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
