"""Recall's quality on LoCoMo, through `talekeep import` and `talekeep recall`.

    python -m benchmarks.locomo locomo10.json [--settings talekeep.yaml]

The data is Snap Research's (github.com/snap-research/locomo, CC BY-NC 4.0), with its authors'
evidence labels. The figure is the mean share of a question's evidence that is in the top k.
"""

import argparse
import json
import re
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks.memory.asking import Chat, Message, Question, report

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
TUNED_ON = ("conv-26", "conv-41", "conv-43")  # The others chose no weights.


def chats(file: Path) -> list[Chat]:
    return [_chat(sample) for sample in json.loads(file.read_text("utf-8"))]


def _chat(sample: dict[str, Any]) -> Chat:
    talk, messages, places = sample["conversation"], [], {}
    for session in (key for key in talk if re.fullmatch(r"session_\d+", key)):
        when = datetime.strptime(f"{talk[f'{session}_date_time']}Z", "%I:%M %p on %d %B, %Y%z")
        for turn in talk[session]:
            places[turn["dia_id"]] = len(messages)
            text = f"{turn['text']} {turn.get('blip_caption', '')}".strip()
            messages.append(Message(turn["speaker"], text, when))
    part, questions = "tuned" if sample["sample_id"] in TUNED_ON else "held out", []
    for item in sample["qa"]:
        cited = re.findall(r"D\d+:\d+", " ".join(item["evidence"]))
        evidence = {places[key] for key in cited if key in places}
        if evidence and (category := CATEGORIES.get(item["category"])):
            groups = (part, category, f"{category}, {part}")
            questions.append(Question(" ".join(item["question"].split()), evidence, groups))
    return Chat(talk["speaker_a"], talk["speaker_b"], messages, questions)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--settings", type=Path)
    arguments = parser.parse_args()
    report(chats(arguments.data), arguments.settings)
