"""Telling a model what came of its proposals, so that it neither repeats nor loses them."""

import json

from bot.i18n import Text, render
from bot.prompt.scene import Scene
from bot.story import secrecy
from bot.story.entries import Replied
from bot.story.records import Change, Item, Review, Update
from bot.story.state import segments
from bot.text.clean import one_line

_MOST_SHOWN = 8
_RECENT_TURNS = 10  # A rejection is told of for so long.


def outstanding(scene: Scene) -> str:
    """Gives what waits for review and what was turned down, as far as the persona may know it."""
    books, turns = scene.view.books, scene.view.turns
    rejected = [each for each in books.rejected if turns - each.turn_number < _RECENT_TURNS]
    sections = {
        "waiting": _known(scene, list(books.reviews.values())),
        "rejected": _known(scene, rejected),
        "refused": _refused(scene),
    }
    told = [Text(f"prompt.{name}", items=items) for name, items in sections.items() if items]
    return render(told, scene.persona.language)


def _known(scene: Scene, reviews: list[Review]) -> list[str]:
    lines = []
    for review in reversed(reviews):
        items = [i for i in review.items if secrecy.may_read(scene.witness, i, review.audience)]
        lines += ["- " + "; ".join(_line(scene, item) for item in items)] if items else []
        if len(lines) == _MOST_SHOWN:
            break
    return lines[::-1]


def _line(scene: Scene, item: Item) -> str:
    if isinstance(item, Update):
        value = "" if item.value is None else json.dumps(item.value, ensure_ascii=False)
        return one_line(f"{item.op} /{'/'.join(item.path)} {value}", 160)
    if not isinstance(item, Change):
        return one_line(item.summary, 160)
    label = scene.view.roster.label
    path = ".".join(map(label, segments(item.path)))
    value = (
        ""
        if item.value in (None, True) and not item.relative
        else json.dumps(item.value, ensure_ascii=False)
    )
    return one_line(f"{label(item.subject)}: {item.op} {path} {value}", 160)


def _refused(scene: Scene) -> list[Text]:
    """Gives the refusals of the persona's last turn. Their details may hold what it cannot know."""
    recent = scene.view.books.recent
    if not any(issue.kind != "review" for result in recent.values() for issue in result.issues):
        return []
    replies = (line for line in scene.witnessed() if isinstance(line.body, Replied))
    own = (
        line.entry.id for line in replies if getattr(line.body, "persona", "") == scene.persona.id
    )
    result = recent.get(next(own, ""))
    return [
        Text("prompt.refusal", what=i.summary or i.item, reason=Text(f"issue.{i.code}", detail="…"))
        for i in (result.issues if result else ())
        if i.kind != "review"
    ][:_MOST_SHOWN]
