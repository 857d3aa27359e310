"""A played game's figures, and where its outcome differs from what its script expects."""

import json
import re

from bot.text.tokens import estimate
from tests.rig.responders import prompt_text

_JARGON = re.compile(
    r"\brev\b|commit-|#[0-9a-f]{8}|confidence|置信度|finalized|\[(?:high|medium)\]"
)


def figures(played):
    results = [body for body in played.entries if body["kind"] == "finalized"]
    commits = [result.get("commit", {}) for result in results]
    reviews = [review for result in results for review in result.get("reviews", ())]
    turns = sum(body["kind"] == "replied" and "answers" in body for body in played.entries)
    exchanges = played.model.exchanges
    calls = [call for _, answer in exchanges for call in answer.calls]
    tokens = {
        "sent": sum(
            _size(prompt_text(body)) + _size(body.get("tools", "")) for body, _ in exchanges
        ),
        "of prose": sum(_size(answer.text) for _, answer in exchanges),
        "of tool calls": sum(_size(arguments) for _, arguments in calls),
    }
    return {
        "turns": turns,
        "model calls": len(exchanges),
        "items applied": sum(
            len(commit.get(kind, ()))
            for commit in commits
            for kind in ("events", "changes", "memories")
        ),
        "items reviewed": sum(1 + len(review.get("others", ())) for review in reviews),
        "items refused": len(refusals(played)),
        "wrong outcomes": len(wrong_outcomes(played)),
        "notices a turn": round(sum(map(len, played.notices)) / turns, 2),
        "presses a turn": round(sum(played.presses) / turns, 2),
        "stopped by the guard": sum(len(body.get("caught", ())) for body in played.entries),
        **{f"tokens a turn, {name}": round(count / turns) for name, count in tokens.items()},
    }


def refusals(played):
    issues = (issue for body in played.entries for issue in body.get("issues", ()))
    return [issue for issue in issues if issue["kind"] != "review"]


def wrong_outcomes(played):
    expect, wrong = played.script["expect"], []
    wrong += [f"step {step}: no answer for {asker}" for step, asker in played.model.unanswered]
    for subject, patterns in expect.get("sheets", {}).items():
        missing = (each for each in patterns if not re.search(each, played.sheets[subject], re.M))
        wrong += [f"{subject}'s sheet lacks {pattern}" for pattern in missing]
    for secret in expect.get("secrets", ()):
        words = secret["words"]
        told = {a.asker for body, a in played.model.exchanges if words in prompt_text(body)}
        told |= {"the players"} if words in played.public else set()
        wrong += [f"“{words}” reached {reader}" for reader in sorted(told - {*secret["keepers"]})]
    wrong += [
        f"the channel read “{words}”"
        for words in expect.get("unsaid", ())
        if words in played.public
    ]
    notices = (notice for step in played.notices for notice in step)
    return wrong + [
        f"a notice says “{found[0]}”" for found in map(_JARGON.search, notices) if found
    ]


def _size(value):
    return estimate(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
