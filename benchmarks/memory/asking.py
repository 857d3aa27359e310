"""Imports labelled chats, asks `talekeep recall` their questions, and prints how it did."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from statistics import mean
from typing import NamedTuple

CUTS = (5, 10, 20)


class Message(NamedTuple):
    speaker: str
    text: str
    at: datetime


class Question(NamedTuple):
    text: str
    evidence: set[int]  # Places in the chat.
    groups: tuple[str, ...]  # The rows of the report that it counts in.
    needs_all: bool = True  # Or any one of the messages is the whole answer.

    def share(self, found: list[int]) -> float:
        hits = len(self.evidence.intersection(found))
        return hits / len(self.evidence) if self.needs_all else min(hits, 1)


class Chat(NamedTuple):
    player: str
    persona: str
    messages: list[Message]
    questions: list[Question]


def talekeep(home: Path, *arguments: str, typed: str = "") -> str:
    command = [sys.executable, "-m", "bot", *arguments]
    done = subprocess.run(
        command, cwd=home, input=typed, stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    return done.stdout


def imported(file: Path, chat: Chat) -> str:
    """Writes it as a SillyTavern chat, and gives the id of the story that it becomes."""
    header = {"user_name": chat.player, "character_name": chat.persona}
    lines = [
        {
            "name": speaker,
            "is_user": speaker == chat.player,
            "send_date": at.isoformat(),
            "mes": text,
        }
        for speaker, text, at in chat.messages
    ]
    file.write_text("\n".join(map(json.dumps, (header, *lines))), "utf-8")
    (story,) = json.loads(talekeep(file.parent, "import", "--json", file.name))
    return story["id"]


def hits(home: Path, story_id: str, questions: list[Question]) -> Iterator[list[int]]:
    arguments = ("recall", "--story", story_id, "--json", "--limit", str(max(CUTS)))
    answers = talekeep(home, *arguments, typed="\n".join(each.text for each in questions))
    for answer in answers.splitlines():
        yield [hit["index"] for hit in json.loads(answer)["hits"]]


def report(chats: Iterable[Chat], settings: Path | None) -> None:
    shares = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        if settings:
            shutil.copy(settings, home / "talekeep.yaml")
        for number, chat in enumerate(chats):
            answers = hits(home, imported(home / f"{number}.jsonl", chat), chat.questions)
            for question, found in zip(chat.questions, answers, strict=True):
                for group in (*question.groups, "all"):
                    shares[group].append([question.share(found[:cut]) for cut in CUTS])
    print(f"{'':22} questions", *(f"  @{cut:<2}" for cut in CUTS))
    for group in sorted(shares, key=lambda name: (name == "all", name)):
        means = (f"{mean(column):.3f}" for column in zip(*shares[group], strict=True))
        print(f"{group:22} {len(shares[group]):9}", *means)
