"""Reading `Lin gold 12` as the fields that `state set` also takes as JSON."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from pydantic import JsonValue

from bot.i18n import Text, UserError
from bot.story import amounts, state, targets, things
from bot.story.proposal import DOMAINS
from bot.story.view import View
from bot.text.clean import one_line
from bot.text.words import fold

Fields = dict[str, JsonValue]

ONESELF = ("me", "my", "我", "我的")
_MOST_NAME_WORDS = 5
_MOST_CHARACTERS = 1200
_AMOUNT = re.compile(r"([+-]?)([0-9]{1,15}(?:\.[0-9]{1,6})?)")
# As in `金币12` and `生命12/20`.
_RUN_TOGETHER = re.compile(r"(?<=[\u4e00-\u9fff])(?=[+＋\-－]?\d++(?:[/／]\d++)?\Z)")
_EQUALS = re.compile(r"[=＝：]|:(?=\s)")
_SLASH = re.compile(r"(?<=\d) ?[/／] ?(?=\d)")
_BETWEEN_FACTS = re.compile(r"[,，、;；\n]")
_STATS = re.compile(
    r"hp|mp|san|ac|xp|str|dex|con|int|wis|cha|pow|siz|app|edu|init|health|hit points|mana|sanity"
    r"|stamina|level|speed|luck|initiative|strength|dexterity|constitution|intelligence|wisdom"
    r"|charisma|血量?|等级|先攻|速度"
    r"|(?:生命|体力|法力|魔力|理智|力量|敏捷|体质|智力|感知|魅力|意志|体型|教育|幸运|护甲|经验)值?"
)
_STAT_HEADINGS = ("stat", "stats", "skill", "skills", "属性", "技能")
_MAXIMUM = ("max", "maximum", "上限")
_FULL = ("full", "max", "满", "回满")
_WITH_FIELDS = ("appearance", "relationship")  # Elsewhere, all the words name one thing.


def is_json(text: str) -> bool:
    """What was meant as JSON should be told its mistake, and not be stored as words."""
    return text.lstrip().startswith(("{", "｛", "["))


def read_changes(view: View, line: str, asker: str) -> list[Fields]:
    """Reads one change, or several numbers: `Lin HP 12/12, AC 15, Bob HP -3`."""
    if len(line) > _MOST_CHARACTERS:
        raise UserError("words.too_long", most=_MOST_CHARACTERS)
    parts = [part.strip() for part in _BETWEEN_FACTS.split(line) if part.strip()]
    if len(parts) < 2 or not all(map(_ends_in_a_number, parts)):
        return [read_change(view, line, asker)]
    changes = [first := read_change(view, parts[0], asker)]
    if not _is_a_number(str(first.get("value"))):  # As in `location Pier 9, berth 4`.
        return [read_change(view, line, asker)]
    under_stats = any(fold(word) in _STAT_HEADINGS for word in parts[0].split())
    for part in parts[1:]:
        changes.append(read_change(view, part, asker, str(changes[-1]["subject"]), under_stats))
    return changes


def read_change(
    view: View, line: str, asker: str, usual_subject: str = "", under_stats: bool = False
) -> Fields:
    """Reads `[who] [domain] what value`. What could mean two things is refused."""
    left, *right = _EQUALS.split(_spaced(line), maxsplit=1)
    named, words = _subject(view, left.split(), asker)
    subject = named or usual_subject or view.cast.founders[0]
    value = right[0].strip() if right else None
    if not words or value == "":
        raise UserError("words.incomplete", examples=Text("guide.example_state_set"))
    if domain := _domain(words[0]):
        words = words[1:]
    known = view.books.state.subjects.get(subject, {}).keys()
    if domain != "location" and (gauge := _to_a_gauge(view, subject, domain, words, value)):
        return gauge
    if domain == "location":
        path, value = state.join(domain), value or " ".join(words) or None
    elif found := _known_path(known, domain, words, whole=value is not None):
        path, value = found[0], value or " ".join(words[found[1] :]) or None
    else:
        # The first word may be a misspelt name, and the lead must not get what is another's.
        if not (named or domain or len(words) == (1 if right else 2)):
            people = tuple(member.label for member in view.roster.members.values())[:20]
            raise UserError("words.nobody", name=one_line(words[0], 40), people=people)
        path, value = _new_path(domain or ("conditions" if under_stats else ""), words, value)
    is_relative = not right and domain != "location"
    return {"subject": subject, "path": path, **_operation(value, is_relative)}


def read_memory(view: View, line: str) -> Fields:
    """A persona's name and a colon make it that persona's memory, rather than the lead's."""
    name, *rest = re.split("[:：]", line, maxsplit=1)
    if rest and (owner := view.roster.find(name)) in view.cast.seats:
        return {"subject": owner, "summary": rest[0].strip()}
    return {"summary": line}


def _spaced(line: str) -> str:
    """Makes one word of `12 / 20`, and two of `金币12`."""
    return _RUN_TOGETHER.sub(" ", _SLASH.sub("/", line))


def _ends_in_a_number(part: str) -> bool:
    words = _EQUALS.sub(" ", _spaced(part)).split()
    return len(words) > 1 and _is_a_number(words[-1])


def _is_a_number(word: str) -> bool:
    return bool(_amount(word) or amounts.gauge_in(word))


def _to_a_gauge(
    view: View, subject: str, domain: str, words: list[str], value: str | None
) -> Fields | None:
    """Reads `HP max 25` and `HP full`, which need the number as it stands."""
    facts = view.books.state.subjects.get(subject, {})
    words = " ".join([*words, value or ""]).replace("上限", " 上限 ").split()
    amount = _amount(words[-1]) if len(words) > 2 else None
    if amount and fold(words[-2]) in _MAXIMUM:
        name = words[:-2]
    elif amount and fold(words[-3]) in _MAXIMUM:
        name = [*words[:-3], words[-2]]
    elif len(words) > 1 and fold(words[-1]) in _FULL:
        name, amount = words[:-1], None
    else:
        return None
    stat = targets.stat_as_the_table_has_it(" ".join(name), subject, view.books.state)
    found = _known_path(facts, domain, name, whole=True) or _known_path(facts, domain, [stat], True)
    held = facts[found[0]].value if found else None
    gauge, level = amounts.gauge_in(held), amounts.level_of(held)
    if not amount:
        if level is not None and not gauge:
            raise UserError("words.no_maximum", name=one_line(" ".join(name), 40))
        return (
            {"subject": subject, "path": found[0], "value": gauge.most} if found and gauge else None
        )
    if not found and len(name) > 1:  # The first word may be a misspelt name.
        return None
    most = amounts.number_in(amount[0]) or 0
    if (most := amounts.total(gauge.most if gauge and amount[1] else 0, most)) <= 0:
        raise UserError("words.low_maximum")
    path = found[0] if found else state.join(domain or "conditions", *name)
    now = most if level is None else min(level, most)
    return {"subject": subject, "path": path, "value": str(amounts.Gauge(now, most))}


def _subject(view: View, words: list[str], asker: str) -> tuple[str | None, list[str]]:
    for count in range(min(len(words), _MOST_NAME_WORDS), 0, -1):
        if found := view.roster.find(re.sub("(?:['’]s|的)$", "", " ".join(words[:count]))):
            return found, words[count:]
    if words and fold(words[0]) in ONESELF:
        if asker not in view.roster.members:
            raise UserError("words.not_playing")
        return asker, words[1:]
    # In `gold 12`, the first word is not a part of the name `Gold Tooth`.
    found = view.roster.identify(words[0]) if len(words) > 2 and not _domain(words[0]) else None
    return (found, words[1:]) if found else (None, words)


def _domain(word: str) -> str:
    """Knows each by its own name, and by what the sheet calls it."""
    if fold(word) in _STAT_HEADINGS:
        return "conditions"
    for domain in DOMAINS:
        label = Text(f"state.domain_{domain}")
        if fold(word) in (label.render("en"), label.render("zh")):
            return domain
    return domain if (domain := targets.domain_named(word)) in DOMAINS else ""


def _known_path(
    known: Collection[str], domain: str, words: Sequence[str], whole: bool
) -> tuple[str, int] | None:
    """Gives the fact on the sheet that the first words name, and how many words that took."""
    ends_in_amount = len(words) > 1 and (_is_a_number(words[-1]) or words[-1] == "-")
    counts = [len(words)] if whole else [len(words) - 1] if ends_in_amount else [len(words), 1]
    paths = {path: state.segments(path) for path in known}
    for count in counts:
        name = " ".join(words[:count])
        fitting = [
            path
            for path, (first, *names) in paths.items()
            if len(names) == 1 and domain in ("", first) and things.is_same(name, names[0])
        ]
        if len(fitting) > 1:
            choices = tuple(" ".join(paths[path]) for path in fitting)
            raise UserError("words.which", name=one_line(name, 40), choices=choices)
        if fitting:
            return fitting[0], count
    return None


def _new_path(domain: str, words: list[str], value: str | None) -> tuple[str, str | None]:
    if value is None and len(words) > 1:
        if _is_a_number(words[-1]) or words[-1] == "-":
            words, value = words[:-1], words[-1]
        elif domain in _WITH_FIELDS:
            words, value = words[:1], " ".join(words[1:])
    if not (name := " ".join(words)):
        raise UserError("words.incomplete", examples=Text("guide.example_state_set"))
    if not domain and value and (_STATS.fullmatch(fold(name)) or amounts.gauge_in(value)):
        domain = "conditions"
    elif not domain and value and (_amount(value) or value == "-"):
        domain = "inventory"
    elif not domain:
        labels = tuple(Text(f"state.domain_{each}") for each in DOMAINS)
        raise UserError("words.which_domain", name=one_line(name, 40), domains=labels)
    if domain == "relationship" and len(words) > 1:  # Toward whom, and then in what.
        return state.join(domain, " ".join(words[:-1]), words[-1]), value
    return state.join(domain, name), value


def _operation(value: str | None, is_relative: bool) -> Fields:
    if value is None or value == "-":
        return {"op": "remove" if value else "add"}
    if not (amount := _amount(value)):
        return {"value": value}
    sign, size = amount[1], float(amount[2]) if "." in amount[2] else int(amount[2])
    if sign and is_relative:
        return {"op": "add" if sign == "+" else "remove", "value": size}
    return {"value": -size if sign == "-" else size}


def _amount(word: str) -> re.Match[str] | None:
    return _AMOUNT.fullmatch(unicodedata.normalize("NFKC", word))
