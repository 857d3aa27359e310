"""The pictures and recordings of a message. An entry names them, and their bytes lie beside it."""

from collections.abc import Mapping, Sequence
from typing import Literal

from bot.story.records import Record


class Media(Record):
    kind: Literal["picture", "recording"]
    digest: str  # Of its bytes. It is empty once its sender's words have been erased.
    label: str  # What stands for it in the text, such as `[map.png]`.
    description: str = ""  # A model's. It is nobody's words, and so never evidence.
    quoted: bool = False  # It is in the message that this one quotes.
    awaits_words: bool = False  # It is a recording that no model has been asked about yet.


def pictures_in(media: Sequence[Media]) -> list[Media]:
    return [each for each in media if each.kind == "picture" and each.digest]


def unheard(media: Sequence[Media]) -> Media | None:
    return next((each for each in media if each.awaits_words and each.digest), None)


def filled(label: str, words: str) -> str:
    """Makes `[voice: Hello]` of `[voice]`."""
    return f"{label.removesuffix(']')}: {words}]"


def described(text: str, media: Sequence[Media]) -> str:
    """Gives a message's text with each picture's description in its label, as a model reads it."""
    if not (text and media):
        return text
    done, quoted = "", []
    for each in pictures_in(media):
        shown = filled(each.label, each.description) if each.description else each.label
        before, label, after = text.partition(each.label)
        if label and not each.quoted:
            done, text = done + before + shown, after
        elif each.description:
            quoted.append(f" (> {shown})" if each.quoted else f" {shown}")
    return "".join([done, text, *quoted])


def after_edit(media: Sequence[Media], text: str) -> tuple[Media, ...]:
    """A picture leaves the story with its label, as when its sender removes the file."""
    return tuple(each for each in media if text and (each.quoted or each.label[:-1] in text))


def with_descriptions(media: Sequence[Media], known: Mapping[str, str]) -> tuple[Media, ...]:
    """Takes the descriptions by digest."""
    return tuple(
        each.model_copy(update={"description": each.description or known.get(each.digest, "")})
        for each in media
    )


def without_quoted(media: Sequence[Media]) -> tuple[Media, ...]:
    return tuple(each for each in media if not each.quoted)
