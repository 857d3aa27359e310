"""Giving memory back to the system. The C library of most Linux systems keeps what is freed."""

import asyncio
import ctypes
import sys

_M_ARENA_MAX = -8  # From glibc's malloc.h.
_ARENAS = 2
_TRIM_SECONDS = 10


async def keep_trimmed() -> None:
    """Runs until it is cancelled, and ends at once where the C library is not glibc."""
    if sys.platform != "linux" or not hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        return
    # Each thread would otherwise get a heap of its own, whose free parts no other can use.
    libc.mallopt(_M_ARENA_MAX, _ARENAS)
    while True:
        await asyncio.sleep(_TRIM_SECONDS)
        await asyncio.to_thread(libc.malloc_trim, 0)
