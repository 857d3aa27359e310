"""What a scene gives to macros and to the lore engine."""

import itertools
from collections.abc import Iterator, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.i18n import Text
from bot.library.lore.records import Chat
from bot.library.macros import Macros
from bot.prompt import values
from bot.prompt.scene import Scene
from bot.story.accounts import character_of, is_cue, is_post
from bot.story.entries import Replied, Said
from bot.story.state import may_know

_THREADS = 3


def local_time(scene: Scene, now: datetime) -> datetime:
    zone = scene.options.time_zone
    return now.astimezone(ZoneInfo(zone) if zone else None)


def macros_for(
    scene: Scene, now: datetime, user: str = "", initial_values: Sequence[str] = ()
) -> Macros:
    """`{{user}}` is whoever addressed the persona last."""
    persona, roster = scene.persona, scene.view.roster
    spoken = itertools.chain(reversed(scene.asked), _witnessed(scene))
    player = next((body.speaker for body in spoken if is_post(body)), "")
    character = character_of(scene.view, player)
    others = [roster.label(other) for other in scene.view.cast.present if other != persona.id]
    if not user:
        nobody = Text("play.terminal_player").render(persona.language)
        user = roster.label(player) if player else nobody
    name = persona.macro_name or persona.name
    names = {
        "char": name,
        "bot": name,
        "group": ", ".join([name, *others]),
        "groupnotmuted": ", ".join([name, *others]),
        "charifnotgroup": ", ".join([name, *others]),
        "model": scene.model.name,
        "maxprompt": str(scene.model.prompt_tokens),
        "lastgenerationtype": scene.generation,
        "summary": "",  # It is filled in for a preset's prompts.
        "user": user,
        "notchar": ", ".join([user, *others]),
        "persona": character.description if character else "",
        "lastmessage": next((body.text for body in _witnessed(scene)), ""),
        "lastusermessage": next((b.text for b in _witnessed(scene) if isinstance(b, Said)), ""),
        "lastcharmessage": next((b.text for b in _witnessed(scene) if isinstance(b, Replied)), ""),
        "lastmessageid": str(max(scene.view.messages - 1, 0)),
    }
    fields = {
        "description": persona.prompt,
        "personality": persona.personality,
        "scenario": persona.scenario,
        "mesexamples": persona.examples,
        "mesexamplesraw": persona.examples,
        "charprompt": persona.system_prompt,
        "charinstruction": persona.post_history,
    }
    when = local_time(scene, now)
    variables = scene.props.variables
    macros = Macros(
        names, fields, when, scene.story_id, scene.seed, variables, functions=scene.macros
    )
    values.load(scene, macros, initial_values)
    return macros


def chat_for(scene: Scene, macros: Macros) -> Chat:
    """What is being answered is scanned, however much talk has come since."""
    view, asked = scene.view, scene.asked[::-1]
    depths = [scene.persona.budgets.recent_messages]
    for world in scene.worlds:
        depths += [world.settings.scan_depth or 0, world.index.deepest_scan]
    earlier = (body for body in _witnessed(scene) if body not in asked)
    messages = [
        (view.roster.label(body.speaker) if isinstance(body, Said) else body.name, body.text)
        for body in (*asked, *itertools.islice(earlier, max(depths)))
    ]
    return Chat(
        scene.persona,
        messages,
        length=view.messages,
        unanswered=len(asked),
        timers=scene.props.timers,
        generation=scene.generation,
        seed=scene.seed,
        player=macros.values["persona"],
        expand=macros.expand,
        threads=_open_threads(scene),
    )


def _open_threads(scene: Scene) -> str:
    """Gives the goals and latest events, whose people and places matter even while unnamed."""
    books, knows = scene.view.books, scene.witness.knows
    goals = [
        f"{path} {fact.value}"
        for subject, facts in books.state.subjects.items()
        for path, fact in facts.items()
        if path.startswith("/goals") and may_know(scene.witness, subject, path, fact.audience)
    ]
    events = (event.summary for event in reversed(books.events) if knows(event.audience))
    return "\n".join([*goals[-_THREADS:], *itertools.islice(events, _THREADS)])


def _witnessed(scene: Scene) -> Iterator[Said | Replied]:
    """Newest first."""
    heard = map(scene.view.heard, scene.witnessed())
    return (body for body in heard if body.text and not is_cue(body))
