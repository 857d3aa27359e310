"""How often a remark finds a memory that it shares no words with. A model wrote and labelled them.

    python -m benchmarks.memory.remarks locomo10.json [--settings talekeep.yaml]

All the memories are spread through each of LoCoMo's conversations, so that their style alone does
not give one away, and each remark is made in one of them. The figure is the share of remarks that
have the memory, or the answer that it got, in the top k.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks import locomo
from benchmarks.memory.asking import Chat, Message, Question, report
from bot.recall import terms


def chats(hosts: list[Chat]) -> Iterator[Chat]:
    items = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
    for told, answer, remark in items:
        if set(terms.of_text(f"{told} {answer}")).intersection(terms.of_text(remark)):
            raise ValueError(f"“{remark}” shares a word with its memory. Reword it.")
    for turn, host in enumerate(hosts):
        messages, questions = list(host.messages), []
        for number, (told, answer, remark) in enumerate(items):
            place = (number + 1) * len(host.messages) // (len(items) + 1) + 2 * number
            at = messages[place].at
            messages.insert(place, Message(host.player, told, at))
            messages.insert(place + 1, Message(host.persona, answer, at))
            if number % len(hosts) == turn:
                part = "held out" if number % 2 else "tuned"
                questions.append(Question(remark, {place, place + 1}, (part,), needs_all=False))
        yield host._replace(messages=messages, questions=questions)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--settings", type=Path)
    arguments = parser.parse_args()
    report(chats(locomo.chats(arguments.data)), arguments.settings)
