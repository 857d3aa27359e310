"""Text as search terms: stemmed words, and single and paired characters where there are no spaces.

A term is a 32-bit hash, so a question is only ever numbers, whatever was typed.
"""

import re
import unicodedata
from itertools import filterfalse
from zlib import crc32

import Stemmer

from bot.caching import cached, flat_size
from bot.text.words import fold

_UNSPACED = "\u0e00-\u0eff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_RUN = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
_ASCII_GAPS = bytes(code if bytes([code]).isalnum() else ord(" ") for code in range(256))
_CONTRACTION = re.compile(r"\b\w{1,6}n't\b|'(?:s|d|m|ll|re|ve)\b")
_ACCENT = re.compile("[\u0300-\u036f]")
_STEMMER = Stemmer.Stemmer("english", 0)
# Not `will` and `may`, which are also names.
_FILLER_WORDS = """
a about after again all also am an and any are as at be been before being both but by can could
did do does doing during each for from had has have having he her here him his how i if in into is
it its just me might my no not of on once or other our out over own same shall she should so some
such than that the their them then there these they this those to too up very was we were what
when where which while who whom whose why with would you your
"""
_FILLER = frozenset(_FILLER_WORDS.split())
_FILLER_CHARACTERS = frozenset(
    "的了着过是在和与我你您他她它们这那哪吗呢吧啊呀么什怎个些也都就还很把被给"
)
_FILLER_PHRASES = re.compile("为什么|什么|怎么样|怎么|哪里|哪儿|哪些|曾经|记得|提到|请问")
# What a stemmer cannot know. Questions ask "did she buy", and stories say "bought".
_IRREGULAR_FORMS = """
become:became begin:began,begun bite:bitten break:broke,broken bring:brought build:built
buy:bought catch:caught child:children choose:chose,chosen come:came die:dying dig:dug
draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed
feel:felt fight:fought find:found flee:fled fly:flew,flown foot:feet forget:forgot,forgotten
forgive:forgave,forgiven freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes
grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held keep:kept knife:knives
know:knew,known lead:led leave:left lend:lent lose:lost make:made man:men mean:meant meet:met
mouse:mice pay:paid person:people ride:rode,ridden run:ran say:said see:saw,seen seek:sought
sell:sold send:sent shake:shook,shaken shoot:shot sing:sang,sung sink:sank,sunk sit:sat
slay:slew,slain sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
strike:struck swear:swore,sworn swim:swam take:took,taken teach:taught tear:tore,torn tell:told
thief:thieves think:thought throw:threw,thrown tooth:teeth wake:woke,woken wear:wore,worn
wife:wives win:won wolf:wolves woman:women write:wrote,written
"""
_PLAIN_FORM = {
    form: plain
    for plain, _, forms in (item.partition(":") for item in _IRREGULAR_FORMS.split())
    for form in forms.split(",")
}
_LONE_CHARACTER = 0.4  # Beside the pairs that it is part of.
_FILLER_PAIR = 0.2


def of_text(text: str) -> list[int]:
    """With repeats."""
    if text.isascii():
        return list(map(_of_word, filterfalse(_FILLER.__contains__, _ascii_words(text))))
    found: list[int] = []
    for characters, word in _runs(text):
        if characters:
            found += map(_hashed, (*characters, *_pairs(characters)))
        elif word not in _FILLER:
            found.append(_of_word(word))
    return found


def of_word(word: str) -> int:
    """Gives the one term that stands for it: a stem, or its last pair of characters."""
    return _of_word(word) if word.isascii() else _hashed(word[-2:])


def of_question(question: str) -> dict[int, float]:
    """Each term's weight."""
    if question.isascii():
        return dict.fromkeys(sorted(of_text(question)), 1)
    weighted: list[tuple[float, int]] = []
    for characters, word in _runs(_FILLER_PHRASES.sub(" ", question)):
        if word:
            if word not in _FILLER:
                weighted.append((1, _of_word(word)))
            continue
        weight = _LONE_CHARACTER if len(characters) > 1 else 1
        weighted += [(weight, _hashed(c)) for c in characters if c not in _FILLER_CHARACTERS]
        for pair in _pairs(characters):
            if (fillers := sum(c in _FILLER_CHARACTERS for c in pair)) < 2:
                weighted.append((_FILLER_PAIR if fillers else 1, _hashed(pair)))
    return {term: weight for weight, term in sorted(weighted)}


def pieces(text: str) -> list[str]:
    """Its words, and each character where there are no spaces."""
    return [piece for characters, word in _runs(text) for piece in characters or [word]]


def topics(question: str) -> list[str]:
    """What stands in for entities, when a question came without them."""
    return [
        topic
        for characters, word in _runs(_FILLER_PHRASES.sub(" ", question))
        for topic in _pairs(characters) or [characters or word]
        if topic not in _FILLER and _FILLER_CHARACTERS.isdisjoint(topic)
    ]


def _runs(text: str) -> list[tuple[str, str]]:
    text = fold(text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return _RUN.findall(_without_contractions(text))


def _ascii_words(text: str) -> list[str]:
    """Finds what `_runs` would, in a tenth of the time."""
    return _without_contractions(text.lower()).encode().translate(_ASCII_GAPS).decode().split()


def _without_contractions(text: str) -> str:
    return _CONTRACTION.sub(" ", text) if "'" in text else text


def _pairs(characters: str) -> list[str]:
    return [characters[at : at + 2] for at in range(len(characters) - 1)]


@cached(5, flat_size)
def _of_word(word: str) -> int:
    return _hashed(_STEMMER.stemWord(_PLAIN_FORM.get(word, word)))


def _hashed(term: str) -> int:
    return crc32(term.encode())
