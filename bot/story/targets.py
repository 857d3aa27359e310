"""Whose state a change is to, and where. The model and moderators pass through the same rules."""

import json
from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from bot.story import amounts, quantities, state
from bot.story.proposal import DOMAINS, SIMULATED_DOMAINS, ChangeFields
from bot.story.records import Change, IssueClass, Operation
from bot.story.roster import Roster
from bot.story.simulation.records import ENTITY, SUBJECT
from bot.story.state import State
from bot.story.things import is_same_stat, name_key
from bot.text.clean import one_line
from bot.text.words import fold_key, is_part_of_name, spaced_out

_MAX_SEGMENTS = 4
_MAX_SEGMENT = 80
_DOMAIN_BY_KEY = {fold_key(domain): domain for domain in (*DOMAINS, *SIMULATED_DOMAINS)}
_DOMAIN_BY_KEY |= {key.removesuffix("s"): domain for key, domain in _DOMAIN_BY_KEY.items()}
_DOMAIN_BY_KEY["relationships"] = "relationship"
_OWNERS = {"mind": SUBJECT, "entity": ENTITY}
_EVERYONE = ("*", "all", "everyone", "everybody", "public", "所有人", "大家", "众人", "全员")


class Refused(Exception):
    def __init__(self, kind: IssueClass, code: str, detail: str = "") -> None:
        self.kind, self.code, self.detail = kind, code, one_line(detail)


def domain_named(name: str) -> str:
    """Gives `""` for what is no domain."""
    return _DOMAIN_BY_KEY.get(fold_key(name), "")


def change_to(
    path: Sequence[str], fields: ChangeFields, subject: str, roster: Roster, now: State
) -> Change:
    domain, *names = (segment.strip() for segment in path)
    op, value, shown = fields.op, fields.value, state.join(*path)
    if (domain := domain_named(domain)) == "location" and names:
        raise Refused("permission", "location_field", shown)
    if not domain or len(names) > _MAX_SEGMENTS or not all(map(_is_name, names)):
        raise Refused("permission", "path", shown)
    if not subject.startswith(_OWNERS.get(domain, "")):
        raise Refused("permission", "path", shown)
    if value is None and op != "remove" and not (op == "add" and names):
        raise Refused("schema", "no_value", shown)
    whole = now.value(subject, state.join(domain))
    if domain == "inventory" and op != "replace" and isinstance(value, str):
        names, value = _named_belonging(names, op, value, whole)
    if domain != "location" and op != "replace":
        names, value = _named_thing(names, op, value, whole, shown)
    if domain == "relationship":  # By id, so that it survives a change of name.
        names = [roster.find(name) or name for name in names]
        names[:1] = [roster.identify(name) or name for name in names[:1]]
        if isinstance(value, dict):
            find = roster.find if names else roster.identify
            value = {find(name) or name: item for name, item in value.items()}
    if domain == "conditions" and len(names) == 1 and _is_an_amount(value):
        names = [stat_as_the_table_has_it(names[0], subject, now)]
    at = state.join(domain, *_as_already_spelled(names, whole, loosely=op == "remove"))
    present = now.value(subject, at)
    is_named_again = value is None or (value is True and amounts.level_of(present) is not None)
    if op == "add" and is_named_again:  # That must not overwrite a count.
        value = True if present is None else present
        op = "add" if present is None else "replace"
    change = Change(
        subject=subject,
        op=op,
        path=at,
        value=_respelled(value, present, op),
        before=fields.before,
        durability=fields.durability,
        table_turns=fields.durability == "temporary",
        reason=fields.reason,
        observed_by=observers(fields.observed_by, roster, subject),
    )
    return quantities.as_arithmetic(change, present)


def holding(now: State, change: Change) -> str:
    if now.hides(change) or state.is_thought(change.subject, change.path):
        return change.path
    return (
        f"{change.path} = {json.dumps(now.value(change.subject, change.path), ensure_ascii=False)}"
    )


def subject_named(name: str, default: str, roster: Roster) -> str:
    if found := roster.identify(name) if name.strip() else default:
        return found
    raise Refused("permission", "subject", name)


def observers(names: Sequence[str], roster: Roster, author: str) -> tuple[str, ...]:
    """Gives the ids of those who know a secret, or its author's if none is in the story."""
    if not names or any(fold_key(name) in _EVERYONE for name in names):
        return ()
    return tuple(dict.fromkeys(filter(None, map(roster.identify, names)))) or (author,)


def _named_belonging(
    names: list[str], op: Operation, words: str, whole: JsonValue
) -> tuple[list[str], JsonValue]:
    """Reads `3 gold` or `rope` as a thing in the inventory or a bag, which stays as it is."""
    holder = whole
    for name in _as_already_spelled(names, whole):
        holder = holder.get(name) if isinstance(holder, dict) else None
    if not (isinstance(holder, dict) or (holder is None and not names)):
        return names, words
    inside = holder or {}
    if len(names) == _MAX_SEGMENTS or not _is_name(words := words.strip()):
        return names, words
    counted = [name for name, held in inside.items() if quantities.is_a_count(held, name)]
    is_listed = _known_as(words, inside.keys() - counted, op == "remove") in inside
    if not is_listed and (stock := quantities.stock_in(words, counted)):
        is_just_named = op == "add" and quantities.names_no_amount(words, stock)
        return [*names, stock], None if is_just_named else words
    return [*names, words], None


def _named_thing(
    names: list[str], op: Operation, value: JsonValue, whole: JsonValue, shown: str
) -> tuple[list[str], JsonValue]:
    """Reads `add rope` alike whether the thing is the value or the end of the path."""
    if names:
        holder = whole
        for name in _as_already_spelled(names[:-1], whole):
            holder = holder.get(name) if isinstance(holder, dict) else None
        is_plain = value in (None, True) or (op == "remove" and isinstance(value, str))
        return (names[:-1], names[-1]) if isinstance(holder, list) and is_plain else (names, value)
    if not (whole is None or isinstance(whole, dict)):
        return names, value
    # It names one fact in the domain, and must not replace the rest.
    if isinstance(value, str) and _is_name(value.strip()):
        return [value.strip()], None
    if op == "add" and isinstance(value, list) and all(isinstance(v, str) for v in value):
        return names, {str(name): True for name in value}
    if value is not None and not (op == "add" and isinstance(value, dict)):
        raise Refused("schema", "needs_field", shown)
    return names, value


def _is_an_amount(value: JsonValue) -> bool:
    return value is not True and amounts.count_of(value) is not None


def stat_as_the_table_has_it(name: str, subject: str, now: State) -> str:
    """Reads `hp` as the `HP` or `生命` of the subject's own sheet, or else of another's."""
    own = now.value(subject, "/conditions")
    if isinstance(own, dict) and (known := _known_as(name, own)) in own:
        return known
    # The tool's own examples are English, so only a name in another language was surely chosen.
    others = now.subjects.values() if name.isascii() else ()
    for facts in (now.subjects.get(subject, {}), *others):
        for path, fact in facts.items():
            if path.startswith("/conditions/") and amounts.level_of(fact.value) is not None:
                _, stat, *below = state.segments(path)
                if not below and is_same_stat(name, stat):
                    return stat
    return name


def _as_already_spelled(names: list[str], known: JsonValue, loosely: bool = False) -> list[str]:
    spelled = []
    for name in names:
        fields = known if isinstance(known, dict) else {}
        spelled.append(_known_as(name, fields, loosely))
        known = fields.get(spelled[-1])
    return spelled


def _respelled(value: JsonValue, present: JsonValue, op: Operation) -> JsonValue:
    """Spells what a value names as the list or object that it goes into already does."""
    if isinstance(value, dict) and isinstance(present, dict):
        return {
            (known := _known_as(name, present)): _respelled(item, present.get(known), "replace")
            for name, item in value.items()
        }
    if isinstance(value, str) and isinstance(present, list) and op != "replace":
        return _known_as(value, (item for item in present if isinstance(item, str)), op == "remove")
    return value


def _known_as(name: str, known: Iterable[str], loosely: bool = False) -> str:
    """With `loosely`, a part of only one name will do: `key` takes away the `brass key`."""
    if name in (known := list(known)):
        return name
    key = name_key(name)
    if same := next((each for each in known if name_key(each) == key), None):
        return same
    fitting = {each for each in known if loosely and is_part_of_name(name, spaced_out(each))}
    return fitting.pop() if len(fitting) == 1 else name


def _is_name(segment: str) -> bool:
    return 0 < len(segment) <= _MAX_SEGMENT and segment.isprintable()
