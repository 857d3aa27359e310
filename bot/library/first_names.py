"""The part of a name that one also answers to: `Oswin` for `Captain Oswin Marsh`."""

import re

from bot.text.words import fold

_PART = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_LONGEST_NAME = 4  # Words. A longer name is the title of a scenario.
_TITLES = """
    mr mrs ms miss mx dr doctor prof professor sir dame lady lord king queen prince princess duke
    duchess count countess baron baroness emperor empress captain commander general colonel major
    lieutenant sergeant admiral officer detective inspector agent father mother brother sister
    aunt auntie uncle grandma grandpa master mistress madam madame saint st nurse chef judge
    sheriff elder chief old young little big
"""
_CHINESE_TITLE = re.compile(
    r"(?:头目|首领|老大|掌柜|老板娘?|队长|船长|村长|镇长|寨主|帮主|大王|将军|捕头|道长|长老|婆婆)\Z"
)
# Words that start the titles of scenarios, and names that are everyday words too.
_COMMON = """
    a an the my your our his her their this that you i we it he she they no not one two three
    first last next new another any all some every just only very too what who why how when where
    in on at of to for from with after before and but if is are be do can welcome hello hi dear
    will may june april august mark bill rose grace hope faith joy dawn summer autumn winter
    spring sky rain storm river lily daisy ivy holly violet amber ruby pearl jade crystal ash
    frank grant hunter mason chase drew pat sue rob art ray max rich miles penny honey angel don
    guy earl chance destiny harmony melody echo ember raven wolf fox cat dog bear bird dragon
    so long sun moon star night day morning evening midnight shadow ghost light dark fire ice snow
    water sea ocean island forest mountain city town village castle tower dungeon tavern house
    home school college academy office hospital prison space earth world time life death love war
    blood iron steel silver gold golden black white red blue green grey gray pink purple
    good bad best great evil happy sad cold hot sweet cute shy lonely lost wild mad crazy rude
    kind nice mean strict lazy tall small tiny giant ancient modern medieval magic magical royal
    secret hidden haunted cursed fallen broken dead real true free high deep strange mysterious
    fantasy adventure story game quest survival horror mystery zombie vampire demon devil god
    goddess witch wizard knight elf goblin monster alien robot android ai rpg pirate ninja hero
    villain maid butler teacher student boss friend childhood roommate neighbor neighbour family
    girl boy man woman wife husband girlfriend boyfriend mom dad goth tomboy tsundere yandere
    character assistant narrator writing coding code chat text test personal virtual super isekai
"""
_TITLE_WORDS, _COMMON_WORDS = frozenset(_TITLES.split()), frozenset(_COMMON.split())


def words_of(name: str) -> list[str]:
    return _PART.findall(fold(name))


def first_name(name: str, card_text: str) -> str:
    """Gives nothing for a common word: a listed one, or one that the card has in lower case."""
    words = words_of(name)
    first = next((word for word in words if word not in _TITLE_WORDS), "")
    if not 1 < len(words) <= _LONGEST_NAME or len(first) < 2 or first.endswith("'s"):
        return ""
    if first in _COMMON_WORDS or any(map(str.isdigit, first)):
        return ""
    has_case = first != first.upper()
    return "" if has_case and _is_word_in(first, card_text) else first


def short_name(name: str) -> str:
    """Gives `chief` for `Goblin chief`, `Marl` for `Reeve Marl`, and nothing for `Old man`."""
    if found := _CHINESE_TITLE.search(name):
        return found[0] if found.start() and "的" not in name else ""
    words = words_of(name)
    if len(words) < 2 or not all(word.isalpha() and word not in ("of", "the") for word in words):
        return ""
    last = _PART.findall(name)[-1]
    is_proper = last.istitle() and len(last) > 2 and words[-1] not in _COMMON_WORDS
    return last if is_proper or words[-1] in _TITLE_WORDS else ""


def _is_word_in(word: str, text: str) -> bool:
    """A tag or a file's name, such as `<oswin>` or `oswin_sad.png`, does not count."""
    return any(f" {word}{after}" in text for after in (" ", ",", ". "))
