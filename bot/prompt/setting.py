"""The notes that say who is speaking, who else is there and, if it is wanted, the real time."""

from datetime import datetime

from bot.i18n import Text
from bot.prompt.game_master import unmarked
from bot.prompt.placeholders import local_time
from bot.prompt.scene import Scene
from bot.story.accounts import character_of, is_post, narrates
from bot.story.audience import is_player
from bot.story.entries import Said
from bot.text import tokens
from bot.text.clean import one_line

_MOST_SPEAKERS = 8
_FRAME_TOKENS = 12  # Around a character's description.
_SHORTEST_ID = 5  # Digits. A card that holds a shorter number means something else by it.


def setting(scene: Scene, now: datetime) -> list[Text]:
    view, label = scene.view, scene.view.roster.label
    notes = _real_world(scene, now) if scene.options.time_injection else []
    if others := tuple(label(p) for p in view.cast.present if p != scene.persona.id):
        notes.append(Text("prompt.others", names=others))
    notes += [  # As much of a card as `/rp list` shows to anyone.
        Text("prompt.introduction", name=label(other), text=one_line(text, 80))
        for other, text in scene.introductions.items()
        if text and other != scene.persona.id
    ]
    speakers = {said.speaker: said for said in scene.asked if is_post(said)}
    players = _players(scene)
    if bystanders := tuple(label(player) for player in players if player not in speakers):
        notes.append(Text("prompt.bystanders", names=bystanders))
    if scene.is_whisper:
        notes.append(Text("prompt.whisper"))
    callers = [_speaker(scene, said) for said in list(speakers.values())[-_MOST_SPEAKERS:]]
    notes += [Text("prompt.joining")] if scene.unasked else callers
    return notes


def characters(scene: Scene, room: int) -> list[Text]:
    """Describes the players who are there. A long description takes no room from another."""
    view = scene.view
    described = {
        view.roster.label(player): unmarked(character.description)
        for player in (_players(scene) if view.characters else ())
        if (character := character_of(view, player)) and character.description
    }
    room -= sum(tokens.estimate(name) + _FRAME_TOKENS for name in described)
    texts = tokens.within(list(described.values()), room)
    if len(texts) < len(described):  # There is no room for a word of each.
        return []
    return [
        Text("prompt.character", name=name, text=text)
        for name, text in zip(described, texts, strict=True)
    ]


def _players(scene: Scene) -> list[str]:
    return [subject for subject in scene.in_the_room if is_player(subject)][:_MOST_SPEAKERS]


def _real_world(scene: Scene, now: datetime) -> list[Text]:
    zone, local, place = scene.options.time_zone, local_time(scene, now), scene.place
    weekday = Text("prompt.weekdays").render(scene.persona.language).split()[local.weekday()]
    time, kind = local.strftime("%Y-%m-%d %H:%M"), "private_chat" if place.private else "group_chat"
    return [
        Text("prompt.time", time=time, weekday=weekday, zone=zone or f"UTC{local:%z}"),
        Text(f"prompt.{kind}", name=one_line(place.name, 60), id=_bare(place.channel)),
    ]


def _speaker(scene: Scene, said: Said) -> Text:
    member, persona = scene.view.roster.members[said.speaker], scene.persona
    number, real = _bare(said.speaker), scene.options.time_injection
    card = (persona.description, persona.prompt, persona.system_prompt, persona.post_history)
    is_on_the_card = len(number) >= _SHORTEST_ID and any(number in text for text in card)
    is_game_master = narrates(scene.view, said, scene.place.private)
    details = (
        f"ID {number}" if real or is_on_the_card else "",
        Text("prompt.moderator") if is_game_master else "",
        real and said.title and Text("prompt.title", title=one_line(said.title, 30)),
        member.former_label and Text("prompt.formerly", name=member.former_label),
    )
    if known := tuple(filter(None, details)):
        return Text("prompt.speaker", name=member.label, details=known)
    return Text("prompt.plain_speaker", name=member.label)


def _bare(key: str) -> str:
    """Gives the platform's own id, which is what a card would name someone by."""
    return key.rpartition(":")[2]
