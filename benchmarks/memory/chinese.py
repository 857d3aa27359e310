"""Recall's quality on a Chinese roleplay, which a model wrote and labelled.

    python -m benchmarks.memory.chinese [--settings talekeep.yaml]

The figure is the mean share of a question's evidence that is in the top k.
"""

import argparse
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

import yaml

from benchmarks.memory.asking import Chat, Message, Question, report


def chat() -> Chat:
    chapters = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
    messages = [
        Message(*line.split("：", 1), noon + timedelta(minutes=number))
        for chapter in chapters
        for noon in [datetime.combine(chapter["day"], time(12), UTC)]
        for number, line in enumerate(chapter["talk"].splitlines())
    ]

    def place_of(quote: str) -> int:
        places = [place for place, message in enumerate(messages) if quote in message.text]
        if len(places) != 1:
            raise ValueError(f"“{quote}” is in {len(places)} messages. Quote more of just one.")
        return places[0]

    questions = [
        Question(text, set(map(place_of, quotes)), (part,))
        for chapter in chapters
        for part in ["held out" if chapter.get("held_out") else "tuned"]
        for text, quotes in chapter["questions"].items()
    ]
    return Chat(messages[0].speaker, messages[1].speaker, messages, questions)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--settings", type=Path)
    report([chat()], parser.parse_args().settings)
