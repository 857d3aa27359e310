"""What one prompt has worked out and the next can use again. Each story in play has one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.llm.model import Message

Rendered = dict[str, Message]  # By entry. One that the persona did not hear is empty.


class Cues(NamedTuple):
    """What in the talk brings an event or a memory to mind."""

    terms: Sequence[int]  # Hashed.
    keys: tuple[str, ...]  # Folded.


@dataclass
class Memo:
    # By persona, with what they were made from.
    transcripts: dict[str, tuple[object, Rendered]] = field(default_factory=dict)
    cues: dict[str, Cues] = field(default_factory=dict)  # By the words of an event or a memory.
