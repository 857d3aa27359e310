"""Minor characters: the people and monsters that a narrator invents, and gives state to.

A model names them as it likes, so a name is read generously. One that may be someone else's, or
that the turn never used, makes nobody new, and its item is refused as any stranger's is.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot.story import targets
from bot.story.proposal import ProposedChange, Target
from bot.story.records import Minor
from bot.story.roster import Roster, plain_name
from bot.story.turn import Turn
from bot.text.words import fold, fold_key, is_part_of_name, spaced_out

MAX_MINORS = 500
MAX_NAME = 40

_ARTICLE = re.compile(r"(?:the|an?) |(?:npc|monster|enemy)[:./] ?|[一那这][个只名位头]", re.I)
_EPITHET = re.compile(r" the |, | ?[(（]|，", re.IGNORECASE)
_OWNED = re.compile(r"'s |的")
_WORD = re.compile(r"[a-z]{3,}|[^\W\d_a-z]{2}")
_STEM = 4  # Letters, so that a `Goblin 2` is found among `goblins`.
_NOBODY_WORDS = (
    "all everyone everybody party group players player user you they them he she it we npc npcs"
    " someone nobody none null unknown other others world scene story game environment narrator gm"
    " 所有人 大家 众人 全员 队伍 小队 玩家 你 你们 他 她 它 他们 我们"
    " 某人 世界 场景 环境 旁白 主持人"
)
_NOBODY = frozenset(_NOBODY_WORDS.split())
_LISTS_OF_PEOPLE = ("npc", "npcs", "characters", "monsters", "enemies")


def tidied(name: str) -> str:
    """Writes `the_goblin` as `Goblin`."""
    name = " ".join(spaced_out(name).split())
    name = plain_name(name[article.end() :] if (article := _ARTICLE.match(name)) else name)
    return name[:1].upper() + name[1:]


def known_as(name: str, roster: Roster) -> str | None:
    """Finds a member, also under an article or an epithet: `the goblin`, `Grik (a goblin)`."""
    tidy = tidied(name)
    return roster.identify(name) or roster.identify(tidy) or roster.find(_without_epithet(tidy))


def may_be_new(name: str, roster: Roster) -> bool:
    """`Lady Lin` may be the player Lin, and `Goblin` either of two. `Lin's horse` is neither."""
    if len(name) > MAX_NAME or fold(name) in _NOBODY or not any(map(str.isalpha, name)):
        return False
    own_part = _OWNED.split(fold(name))[-1]
    return not roster.is_taken(name, "") and not any(
        any(is_part_of_name(name, each) for each in member.names)
        or (not member.minor and is_part_of_name(member.name, own_part))
        for member in roster.members.values()
    )


def subject_out_of_the_path(fields: ProposedChange, turn: Turn, roster: Roster) -> ProposedChange:
    """Reads a narrator's own `goblin.conditions.hp`, or `npcs.goblin.location`, as the goblin's."""
    path = fields.target.path
    name, *rest = path[1:] if fold_key(path[0]) in _LISTS_OF_PEOPLE and path[1:] else path
    if targets.domain_named(name) or not (rest and targets.domain_named(rest[0])):
        return fields
    if fields.subject and roster.identify(turn.spelled_out(fields.subject, roster)) != turn.persona:
        return fields
    target = Target(domain=rest[0], field=".".join(rest[1:]))
    return fields.model_copy(update={"subject": name, "target": target})


def admitted(
    turn: Turn, roster: Roster, subjects: Iterable[str], others: Iterable[str]
) -> tuple[Turn, Roster, list[Minor]]:
    """Gives the turn and the roster as they are once these names mean someone, and who is new.

    Only `subjects` can be new. The `others` are receivers, who may as well be a river.
    """
    wider, aliases = roster.copy(), dict(turn.others)
    room = MAX_MINORS - sum(member.minor for member in roster.members.values())
    posts = (said.text for said in (*turn.overheard, *turn.asked))
    words, new = fold(" ".join((*posts, turn.reply))), list[Minor]()
    for given in dict.fromkeys(filter(str.strip, subjects)):
        name = _without_epithet(tidied(given))
        found = known_as(turn.spelled_out(given, roster), roster) or wider.find(name)
        is_told_of = not found and len(new) < room and _is_in(name, words)
        if turn.id_for_minor and is_told_of and may_be_new(name, roster):
            key = turn.id_for_minor(name)
            if key not in wider.members:
                new.append(Minor(id=key, name=name))
                wider.meet(found := key, name, minor=True)
        if found:
            aliases.setdefault(fold(given), found)
    for given in filter(str.strip, others):
        if found := known_as(given, wider):
            aliases.setdefault(fold(given), found)
    return replace(turn, others=aliases), wider, new


def _without_epithet(name: str) -> str:
    """`Grik the goblin` is Grik. `Keeper of the Gate` and `Goblin (2)` are whole names."""
    head, *rest = _EPITHET.split(name, maxsplit=1)
    is_plain = rest and head and " " not in head and not any(map(str.isdecimal, rest[0]))
    return head if is_plain else name


def _is_in(name: str, words: str) -> bool:
    """A lone word must be there whole, since a misspelt player's name begins as the right one."""
    name = fold(name)
    if name in words:
        return True
    parts = _WORD.findall(name)
    return parts != [name] and any(part[:_STEM] in words for part in parts if part != "the")
