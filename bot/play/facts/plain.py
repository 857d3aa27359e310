"""Facts in the words that a table would use, with no ids, scores or paths."""

import re
from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from bot.i18n import Language, Text, catalog
from bot.play.facts import describe
from bot.play.values import wording
from bot.story import amounts
from bot.story.audience import is_open
from bot.story.proposal import MAX_VALUE_CHARACTERS
from bot.story.records import Change, Event, Item, Lore, Review, Update
from bot.story.state import Lapse, State, segments
from bot.story.view import View
from bot.text.words import fold, fold_key, is_part_of_name, spaced_out

_IDENTIFIER = re.compile(r"[!-~]+")
_BRIEF_PART, _BRIEF_WHOLE = 120, 700  # Characters.
_ABBREVIATIONS = ("hp", "mp", "ac", "xp")
_ANY_CONDITION = ("status", "state", "condition", "状态", "状况")


class Brief(Text):
    """Joins parts within a short message. Details has them in full."""

    def __init__(self, parts: Sequence[Text]) -> None:
        super().__init__("plain.and")
        self._parts = parts

    def render(self, language: Language, groups: bool = False) -> str:
        shown: list[str] = []
        for part in self._parts:
            if sum(map(len, shown)) > _BRIEF_WHOLE:
                more = Text("plain.more", count=len(self._parts) - len(shown))
                return " · ".join((*shown, more.render(language)))
            words = part.render(language, groups)
            shown.append(words if len(words) <= _BRIEF_PART else f"{words[: _BRIEF_PART - 1]}…")
        return " · ".join(shown)

    def is_cut(self, language: Language) -> bool:
        return self.render(language) != joined(self._parts).render(language)


def item(view: View, what: Item, after: State | None = None) -> Text:
    """`after` is the state that a change leaves, if the view does not have it yet."""
    if isinstance(what, Update):
        return wording.update(what)
    if not isinstance(what, Change):
        summary = describe.safe(what.summary, MAX_VALUE_CHARACTERS)
        if isinstance(what, Event):
            return Text("plain.event", summary=summary)
        if isinstance(what, Lore):
            return describe.lore(what)
        return Text("plain.memory", name=describe.name(view, what.owner), summary=summary)
    said = _change(view, what)
    if what.relative and (left := _gauge_left_by(what, after or view.books.state)):
        said = Text("plain.aside", what=said, remark=str(left))
    return Text("plain.for_now", what=said) if what.durability == "temporary" else said


def review(view: View, waiting: Review) -> Text:
    return joined(item(view, each) for each in waiting.items)


def lapse(view: View, ended: Lapse) -> Text:
    op = "remove" if ended.now is None else "replace"
    change = Change(subject=ended.subject, op=op, path=ended.path, value=ended.now)
    if ended.now is None and ended.was is not True and ended.path.count("/") == 1:
        change = change.model_copy(update={"value": ended.was})
    return Text("plain.lapsed", what=_change(view, change))


def joined(parts: Iterable[Text]) -> Text:
    first, *rest = parts
    for part in rest:
        first = Text("plain.and", first=first, second=part)
    return first


def is_its_full_name(path: str, held: JsonValue) -> bool:
    """Tells whether a belonging's value says its name over again, as `brass key` does `key`."""
    domain, *names = segments(path)
    if not (domain == "inventory" and names and isinstance(held, str)):
        return False
    name = spaced_out(names[-1])
    return is_part_of_name(name, held) and fold(held).endswith(fold(name))


def value(item: JsonValue) -> object:
    """Gives a value as words, however deep it is."""
    if item is None or isinstance(item, bool):
        return Text(f"plain.value_{str(item).lower()}")
    if isinstance(item, list):
        return tuple(map(value, item)) or value(None)
    if isinstance(item, dict):
        return tuple(
            word(key) if inner is True else Text("plain.pair", name=word(key), value=value(inner))
            for key, inner in item.items()
        )
    if (gauge := amounts.gauge_in(item)) and str(gauge) == item:  # `2.5/10` is no link.
        return item
    return describe.safe(str(item), MAX_VALUE_CHARACTERS)


def word(name: str) -> object:
    """Gives a field's name. Models name the commonest in English, whatever the story's language."""
    if fold_key(name) in _ABBREVIATIONS:
        return fold_key(name).upper()
    key = f"word_{fold_key(name)}"
    return Text(f"plain.{key}") if key in catalog("plain") else describe.safe(spaced_out(name), 120)


def field(view: View, path: str) -> object:
    """Gives what follows the domain, such as `left wrist` or `trust toward Wren`."""
    domain, *names = segments(path)
    if domain == "relationship" and names:
        # A model may write `trust.Wren` for `Wren.trust`.
        other = next((name for name in names if name in view.roster.members), names[0])
        names.remove(other)
        measure = aspect(list(map(view.roster.label, names)))
        return Text("plain.toward", aspect=measure, other=describe.name(view, other))
    return _words(names)


def aspect(names: list[str]) -> object:
    """Names what a relationship's fact measures, from what follows the other's name in its path."""
    return _words(names) or Text("plain.word_feelings")


def _words(names: list[str]) -> object:
    words: object = ""
    for name in names:
        words = Text("plain.pair", name=words, value=word(name)) if words else word(name)
    return words


def _gauge_left_by(change: Change, state: State) -> amounts.Gauge | None:
    """Gives where a gauge stands, if this change was its last and everyone may know."""
    fact = state.subjects.get(change.subject, {}).get(change.path)
    if fact and fact.evidence == change.evidence and is_open(fact.audience):
        return amounts.gauge_at(change.path, fact.value)
    return None


def _condition(path: str, name: object, now: JsonValue) -> object:
    """A name may be a noun or an adjective: `left arm (broken)`, `caught (by the leg)`."""
    if now is True and name:
        return name
    if not name or (isinstance(now, str) and fold_key(segments(path)[-1]) in _ANY_CONDITION):
        return value(now)
    if amounts.number_in(now) is not None or amounts.gauge_in(now):
        return Text("plain.pair", name=name, value=value(now))
    return Text("plain.aside", what=name, remark=value(now))


def _with_names(view: View, held: JsonValue) -> JsonValue:
    """A relationship has people's ids for keys."""
    if not isinstance(held, dict):
        return held
    return {view.roster.label(key): _with_names(view, inner) for key, inner in held.items()}


def _change(view: View, change: Change) -> Text:
    domain, what, now = segments(change.path)[0], field(view, change.path), change.value
    before = change.before
    if domain == "relationship":
        now, before = _with_names(view, now), _with_names(view, before)

    def say(key: str, **arguments: object) -> Text:
        return Text(f"plain.{key}", name=describe.name(view, change.subject), **arguments)

    label = what or describe.domain(change.path)
    if domain == "inventory" and amounts.is_number(now) and amounts.is_number(before):
        change = amounts.by_amount(change, amounts.total(now, -before))
    sign = "−" if change.op == "remove" else "+"
    if change.unclear:
        return say("unclear_amount", sign=sign, what=label, words=value(now))
    if change.op != "replace" and is_its_full_name(change.path, now):
        return say("loses" if change.op == "remove" else "gains", what=value(now))
    if change.relative:
        key = "amount" if domain in ("inventory", "conditions") else "shift"
        return say(key, amount=f"{sign}{change.value}", what=label)
    if change.op == "remove":
        thing = value(now) if now not in (None, True) and not what else label
        if isinstance(now, str) and what and not isinstance(before, str):  # One of a list.
            thing = Text("plain.aside", what=value(now), remark=what)
        return say("loses" if domain == "inventory" else "ends", what=thing)
    if domain == "location":
        return say("moves", place=value(now))
    if domain == "inventory" and change.op == "add":
        described = Text("plain.aside", what=what, remark=value(now)) if what else value(now)
        return say("gains", what=what if now is True else described)
    if domain in ("goals", "knowledge", "questFlags"):
        is_sentence = isinstance(now, str) and (len(now.split()) > 2 or len(now.encode()) > 17)
        is_sentence &= bool(_IDENTIFIER.fullmatch(change.path))  # Else its name says something too.
        titled = Text("plain.explained", title=what, value=value(now))
        told = what if now is True and what else value(now) if is_sentence or not what else titled
        return say(domain, what=told)
    if domain == "conditions":
        return say("is", what=_condition(change.path, what, now))
    if before is not None or (change.pinned and domain == "relationship"):
        return say("turns", what=label, before=value(before), after=value(now))
    return say("is", what=label) if now is True else say("has", what=label, value=value(now))
