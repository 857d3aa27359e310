"""The dice that a player asks for, with a command or with `[[1d20+5]]` inside a post."""

import copy
import re

from bot.chat import Outgoing
from bot.i18n import Text
from bot.library import dice_notation
from bot.library.dice_notation import BadFormula
from bot.play.read_only import ReadOnlyTable
from bot.rolling import MAX_ROLLS, Roller
from bot.storage.outbox import Letter
from bot.story import rolls
from bot.story.entries import Said
from bot.story.rolls import Throw

_INLINE = re.compile(r"\[\[((?:[^\[\]\n]|\[[^\[\]\n]*+\])++)\]\]")
# Other things stand in double brackets too, such as a wiki's links.
_MEANT_AS_DICE = re.compile(
    r"(?<![a-z])d(?:[0-9%]|f\b)"
    r"|\A\s*+(?:[0-9]++#)?(?:[0-9]*+d|[fbp][0-9]*+)\s*+(?:[-+<>]|优势|劣势|\Z)"
)


def roller_of(table: ReadOnlyTable, said: Said) -> Roller:
    """The message is still to be stored, and its speaker may be new, or someone's namesake."""
    view = table.current.view
    roster = copy.deepcopy(view.roster)
    roster.meet(said.speaker, said.name)
    return Roller(said.speaker, roster.label(said.speaker), view.books.state)


def rolled(table: ReadOnlyTable, said: Said, typed: str) -> Said:
    """Gives a post with its rolls. Raises BadFormula, and then none of them counts.

    Only what its player `typed` is rolled, and not what they forwarded.
    """
    own = set(_formulas(typed))
    wanted = [text for text in _formulas(said.text) if text in own] if own else []
    formulas = [dice_notation.read(text) for text in wanted[: MAX_ROLLS + 1]]
    if not formulas:
        return said
    if sum(formula.repeats for formula in formulas) > MAX_ROLLS:
        raise BadFormula("dice.too_many_rolls", most=MAX_ROLLS)
    roller = roller_of(table, said)
    thrown = tuple(throw for formula in formulas for throw in roller.roll(formula))
    return said.model_copy(update={"rolls": thrown})


def with_notice(table: ReadOnlyTable, said: Said, typed: str) -> tuple[Said, list[Letter]]:
    """Gives a post with its rolls, and what shows the channel those, or why there are none."""
    try:
        said = rolled(table, said, typed)
        notice: Text | str = rolls.shown(said.rolls)
    except BadFormula as error:
        notice = error.text
    if not notice:
        return said, []
    return said, [Letter(Outgoing(table.place, table.words(notice), reply_to=said.message_id))]


def carried_to(table: ReadOnlyTable, repost: Said, thrown: tuple[Throw, ...]) -> Said:
    """A repost has the rolls of its original, under its own character's name."""
    if not thrown:
        return repost
    owner = {"speaker": repost.speaker, "name": roller_of(table, repost).name}
    return repost.model_copy(update={"rolls": tuple(t.model_copy(update=owner) for t in thrown)})


def _formulas(text: str) -> list[str]:
    """A backslash is dropped, since players write `\\*` to keep a star from being Markdown."""
    if "[" not in text and "［" not in text and "【" not in text:
        return []
    found = _INLINE.finditer(dice_notation.narrowed(text))
    meant = (each for each in found if _MEANT_AS_DICE.search(each[1]))
    return [text[each.start(1) : each.end(1)].replace("\\", "") for each in meant]
