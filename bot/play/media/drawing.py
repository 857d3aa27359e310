"""Drawing the scene or a character. The request has only what the whole table may know."""

import json
from collections.abc import Iterator
from itertools import islice

from bot.chat import Person
from bot.i18n import Text, UserError
from bot.library.persona import Persona
from bot.llm.media.drawing import Shape
from bot.llm.model import ModelError
from bot.media.pictures import Content
from bot.metering.account import Account
from bot.metering.refusal import LimitReached
from bot.play import directing, showing
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.jobs import Job
from bot.play.turns.scheduler import Lane
from bot.prompt import game_master, summaries, transcript
from bot.story import media
from bot.story.accounts import is_cue
from bot.story.audience import is_open, player
from bot.story.entries import Replied
from bot.story.state import segments
from bot.text import tokens
from bot.text.clean import one_line

_MESSAGES, _MESSAGES_FOR_A_CHARACTER = 8, 200
_MOST_TOKENS = 2400
_LONGEST_PROMPT = 900  # Characters.


class Commission:
    """Is a picture to be made: a chat model writes its prompt, and then the painter draws it."""

    def __init__(
        self, table: ReadOnlyTable, by: Person, known: str, wish: str, shape: Shape, of: str
    ) -> None:
        """`of` names a character. Without it, the picture is of the scene."""
        self._table, self._shape = table, shape
        self._account = Account.at(table.place, (by.id,), "drawing")
        self._model = table.model("drawing", [by.id])
        subject = Text("media.draw_character", name=of) if of else Text("media.draw_scene")
        known = tokens.clip(known, min(_MOST_TOKENS, table.traits.info.prompt_tokens // 2))
        material = Text(
            "media.draw_material", known=known or "—", subject=subject, wish=wish or "—"
        )
        self._request = transcript.task(Text("media.draw_rules"), material, table.language)

    async def painted(self) -> tuple[str, Content]:
        """Gives the prompt and the picture. Raises ModelError."""
        prompt = one_line((await self._model.complete(self._request)).text, _LONGEST_PROMPT)
        if fault := summaries.fault(prompt, "", ""):
            raise ModelError("declined", f"the picture's prompt was not used: {fault}")
        assert self._table.services.media
        return prompt, await self._table.services.media.draw(self._account, prompt, self._shape)


class DrawingJob(Job[tuple[str, Content]]):
    lane = Lane.DRAWING

    def __init__(self, table: ReadOnlyTable, by: Person, wish: str) -> None:
        subject = table.current.view.roster.find(wish) if wish else None
        name = table.current.view.roster.label(subject) if subject else ""
        known = _known_of(table, subject, name) if subject else _known_of_scene(table)
        shape: Shape = "tall" if subject else "wide"
        self._commission = Commission(table, by, known, "" if name else wish, shape, name)
        self._by, self._caption = by, name or wish or Text("media.caption").render(table.language)

    async def run(self) -> tuple[str, Content]:
        return await self._commission.painted()

    async def commit(self, table: Table, result: tuple[str, Content]) -> None:
        await directing.show(table, self._by, self._caption, *result)

    async def fail(self, table: Table, error: ModelError) -> None:
        raise refusal(table, error)


def portrait(table: ReadOnlyTable, by: Person, card: Persona, wish: str) -> Commission:
    """A card's prompt may hold secrets. Its description and its greeting are shown to players."""
    known = "\n".join(filter(None, (card.description, *card.greetings[:1])))
    if not (known or wish):
        raise UserError("media.nothing_to_draw", name=card.name, id=card.id)
    return Commission(table, by, known, wish, "tall", card.name)


def refusal(table: ReadOnlyTable, error: ModelError) -> Exception:
    if isinstance(error, LimitReached):
        return error
    table.note_failure(error.advice, error.detail)
    return UserError("media.not_drawn", reason=error.advice)


def _known_of_scene(table: ReadOnlyTable) -> str:
    """The talk comes first, so that it is what stays if the whole must be cut."""
    view = table.current.view
    talk = [tokens.clip(line, 200) for line in islice(_open_talk(table), _MESSAGES)]
    in_it = [*view.cast.present, *view.characters]
    return "\n".join([*talk[::-1], *(line for each in in_it for line in _about(table, each))])


def _known_of(table: ReadOnlyTable, subject: str, name: str) -> str:
    talk = islice(_open_talk(table), _MESSAGES_FOR_A_CHARACTER)
    mentions = [
        tokens.clip(line, 200) for line in islice((n for n in talk if name in n), _MESSAGES)
    ]
    return "\n".join([*_about(table, subject), *mentions[::-1]])


def _about(table: ReadOnlyTable, subject: str) -> Iterator[str]:
    view = table.current.view
    name, own = view.roster.label(subject), view.characters.get(subject)
    card = table.persona(subject) if subject in view.cast.seats else None
    if description := own.description if own else card and not card.narrator and card.description:
        yield f"{name}: {one_line(description, 600)}"
    for path, fact in view.books.state.known_to(player()).subjects.get(subject, {}).items():
        dotted = ".".join(map(view.roster.label, segments(path)))
        yield one_line(f"{name}.{dotted} = {json.dumps(fact.value, ensure_ascii=False)}", 200)


def _open_talk(table: ReadOnlyTable) -> Iterator[str]:
    """Gives it newest first, and each reply as the channel was shown it."""
    view = table.current.view
    for line in reversed(view.history):
        if is_open(line.entry.audience) and not is_cue(body := view.heard(line)):
            if isinstance(body, Replied):
                text = showing.displayed(
                    table, body, table.persona(body.persona), fold=lambda *_: ""
                )
            else:
                text = media.described(body.text, body.media)
            if text:
                yield transcript.line_of(game_master.label_of(view, body, table.language), text, ())
