"""Dice in a prompt: what a model is told of them, and the tool with which it calls for a check."""

import re
from itertools import islice

from pydantic import JsonValue

from bot.caching import cached, flat_size
from bot.i18n import Text, render
from bot.library import dice_notation
from bot.library.dice_notation import BadFormula
from bot.llm.model import Tool
from bot.prompt.scene import Scene
from bot.prompt.tools import Lookup, ToolContext
from bot.rolling import MAX_ROLLS, Roller
from bot.story import rolls
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.roster import plain_name
from bot.text.schemas import object_of, string

TOOL = Tool(
    "roll_dice",
    "Roll for a risky attempt, before you narrate it. Players see the roll.",
    object_of("dice who", dice=string("e.g. 1d20+dex>=15"), who=string(), reason=string()),
)
_LATELY = 24  # Messages. Older ones are packed, and slower to read.
_MOST_READ = 50_000  # Characters of one text. A card may have two million.
_TALK_OF_DICE = re.compile(
    r"(?<![a-z0-9])[0-9]{0,3}d(?:[468]|1[02]|20|100)(?![0-9])|🎲|检定|[掷投]骰|骰点"
    r"|\b(?:roll (?:for|initiative|(?:the )?dice)|dice rolls?|(?:skill|ability) checks?)\b"
    r"|saving throw|roll_dice|<dice>",
    re.ASCII,
)


def in_use(scene: Scene) -> bool:
    """Tells whether this story rolls: someone has lately, or players or its authors speak of it."""
    if scene.model.demo:
        return False
    lately = [scene.view.heard(line) for line in islice(scene.witnessed(), _LATELY)]
    if scene.thrown or any(body.rolls for body in lately):
        return True
    posts = (body.text for body in lately if isinstance(body, Said))
    note = scene.view.note.text if scene.view.note else ""
    texts = (*posts, note, scene.persona.prompt, *(world.core for world in scene.worlds))
    return any(_speaks_of_dice(text[:_MOST_READ]) for text in texts)


@cached(1, flat_size)
def _speaks_of_dice(text: str) -> bool:
    return bool(_TALK_OF_DICE.search(dice_notation.narrowed(text)))


def notes(scene: Scene) -> str:
    """The history has no line for a persona's own rolls, since a model would copy its form."""
    if not in_use(scene):
        return ""
    told = [Text("dice.rules")]
    if TOOL in scene.lookups:
        told.append(Text("dice.check_first", tool=TOOL.name))
    lately = islice(scene.witnessed(), _LATELY)
    bodies = (
        n.body for n in lately if is_open(n.entry.audience) or n.entry.audience == scene.audience
    )
    own = (b for b in bodies if isinstance(b, Replied) and b.persona == scene.persona.id)
    if scene.thrown:
        told.append(Text("dice.kept", rolls=rolls.lines(scene.thrown)))
    elif (last := next(own, None)) and last.rolls:
        told.append(Text("dice.earlier", rolls=rolls.lines(last.rolls)))
    return render(told, scene.persona.language)


def tools(context: ToolContext) -> list[Lookup]:
    """A retry that has rolls to keep gets no tool, or retrying would be a way to roll again."""
    scene, thrown = context.scene, context.thrown
    if not in_use(scene) or (scene.thrown and scene.generation == "swipe"):
        return []
    # The story moves on while the model writes.
    roster, state = scene.view.roster, scene.view.books.state.copy()

    async def roll(arguments: dict[str, JsonValue], _room: int) -> str:
        who = str(arguments.get("who") or "")
        subject = (roster.identify(who) or "") if who else scene.persona.id
        roller = Roller(subject, roster.label(subject) or plain_name(who), state)
        try:
            formula = dice_notation.read(str(arguments.get("dice") or ""))
            if len(thrown) + formula.repeats > MAX_ROLLS:
                raise BadFormula("dice.too_many_rolls", most=MAX_ROLLS)
            new = roller.roll(formula, str(arguments.get("reason") or ""))
        except BadFormula as error:
            return error.text.render(scene.persona.language)
        thrown.extend(new)
        return "\n".join(rolls.lines(new))

    return [Lookup(TOOL, roll)]
