"""The notes on how to write: what the channel has chosen, and what the persona has worn out.

They are in the notes, and not the system message, because they must outweigh a history that was
written another way.
"""

from itertools import islice

from bot.i18n import Language, Text, render
from bot.options import Options
from bot.prompt.material import Material
from bot.story.audience import is_open
from bot.story.entries import Replied
from bot.text.clean import one_line
from bot.text.repeats import shared_phrases

_LINES_READ = 24  # Older ones may be packed.
_REPLIES_READ = 8
_READ_AT_EACH_END = 600  # Characters. Habits gather where a reply opens and closes.
_LEAST_REPLIES = 3
_MOST_WEIGHED, _MOST_NAMED = 20, 5


def chosen_style(options: Options, language: Language, bubbles: int = 1) -> str:
    """Gives the channel's length, tense and point of view as instructions, if it has set any."""
    length = options.reply_length
    rules = [
        length and Text(f"style.{'words' if length.isdecimal() else length}", count=length),
        options.tense and Text(f"style.{options.tense}"),
        options.point_of_view and Text(f"style.{options.point_of_view}"),
        bubbles > 1 and Text("style.bubbles", count=bubbles),
    ]
    wanted = [rule for rule in rules if rule]
    return Text("style.chosen", rules=wanted).render(language) if wanted else ""


def notes(material: Material) -> str:
    scene, language = material.scene, material.scene.persona.language
    bubbles = 1 if scene.is_whisper else scene.options.bubbles
    lines: list[object] = [chosen_style(scene.options, language, bubbles)]
    if scene.options.avoid_repeats and not scene.model.demo:  # A tiny model would copy them out.
        quoted = tuple(Text("style.phrase", text=one_line(each, 80)) for each in _worn(material))
        lines.append(quoted and Text("style.worn", phrases=quoted))
    return render([line for line in lines if line], language)


def _worn(material: Material) -> list[str]:
    """Gives what the persona keeps saying, unless its card, lore, facts or players say it too."""
    scene, own, others = material.scene, list[str](), list[str]()
    witness = scene.witness
    for line in islice(reversed(scene.view.history), _LINES_READ):
        if is_open(line.entry.audience) and witness.knows(line.entry.audience):
            if not isinstance(line.body, Replied):
                others.append(_ends_of(line.body.text))
            elif line.body.persona == scene.persona.id:
                own.append(_ends_of(line.body.text))
    if len(own) < _LEAST_REPLIES:
        return []
    if not (phrases := shared_phrases(own[:_REPLIES_READ], _LEAST_REPLIES)[:_MOST_WEIGHED]):
        return []
    system = material.system
    card = (system.card, system.world, system.depth_prompt, system.post_history, material.note_text)
    names = (member.name for member in scene.view.roster.members.values())
    lore = (hit.text for hit in material.hits)
    given = "\n".join((*card, *lore, material.state, *names, *others)).lower()
    return [phrase for phrase in phrases if phrase.lower() not in given][:_MOST_NAMED]


def _ends_of(text: str) -> str:
    prose = "\n".join(text.split("```")[::2])  # Code blocks hold a card's layout.
    if len(prose) <= 2 * _READ_AT_EACH_END:
        return prose
    return f"{prose[:_READ_AT_EACH_END]}\n{prose[-_READ_AT_EACH_END:]}"
