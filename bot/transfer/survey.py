"""Counting what a text file holds, so that one past a limit is refused before it is loaded.

Parsed JSON takes up to fifty times the memory of its text. Counting bytes takes none, and gives
the same answer in any encoding, or near enough for a limit.
"""

import io
import json
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from bot.i18n import UserError
from bot.transfer import jsonl
from bot.transfer.cards.containers import check_values, values_in
from bot.transfer.unpacking import MIB, Found, Limits

_LONGEST_PARSED = 8 * MIB


class Survey(NamedTuple):
    lines: int
    values: int


def survey(file: Found, limits: Limits) -> Survey:
    """Refuses a file with a line that is too much to parse, whatever the file is."""
    lines = values = in_line = 0
    with file.opened(limits) as stream:
        for block in iter(partial(stream.read, MIB), b""):
            lines += max(block.count(b"\n"), block.count(b"\r"))
            values += (in_block := values_in(block))
            first_end = block.find(b"\n")
            in_line += in_block if first_end < 0 else values_in(block[:first_end])
            check_values(in_line)
            if first_end >= 0:
                in_line = values_in(block[block.rfind(b"\n") :])
    return Survey(lines, values)


def check_story(file: Found, found: Survey, limits: Limits, is_chat: bool) -> None:
    """A log's lines are dropped as they are read. A chat's are kept whole, and have swipes."""
    if found.lines > limits.messages + 1:  # One is a header.
        raise UserError("transfer.too_many_lines", most=f"{limits.messages:,}")
    if is_chat and found.values > limits.chat_values:
        raise UserError("transfer.too_many_values", most=f"{limits.chat_values:,}")
    if is_chat and found.values > limits.messages:  # Each swipe is a value.
        _check_swipes(file, limits, messages=found.lines - 1)


def _check_swipes(file: Found, limits: Limits, messages: int) -> None:
    with file.opened(limits) as stream:
        as_bytes = io.TextIOWrapper(stream, "latin-1")
        for line in iter(partial(as_bytes.readline, _LONGEST_PARSED), ""):
            with suppress(ValueError, RecursionError):  # The reader will name the line.
                record = json.loads(line) if '"swipes"' in line else None
                swipes = jsonl.mapping(record).get("swipes")
                messages += len(swipes) - 1 if swipes and isinstance(swipes, list) else 0
            if messages > limits.messages:
                raise UserError("transfer.too_many_messages", most=f"{limits.messages:,}")
