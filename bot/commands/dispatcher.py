"""Running commands for a platform: permission, arguments, and errors put into words."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial

from pydantic import ValidationError

from bot.api.channel import Channel
from bot.chat import Action, Embed, File, Host, Incoming, Person, Place
from bot.commands import parser, registry, review, verdicts
from bot.commands.command import (
    Answer,
    Command,
    Context,
    Form,
    Invocation,
    Later,
    Suggestion,
    Visibility,
    Who,
)
from bot.i18n import Language, NotAllowed, Text, UserError, render
from bot.metering.refusal import LimitReached
from bot.play.faults import explain
from bot.play.intake import admission
from bot.play.read_only import ReadOnlyTable
from bot.play.rewinding.last_turn import last_turn
from bot.play.stage import Stage
from bot.storage import channels, lookups
from bot.storage.cards import Card
from bot.storage.database import StorageError
from bot.text.clean import clean


@dataclass(frozen=True)
class Caller:
    place: Place
    person: Person
    prefers_chinese: bool = False
    typing: bool = False  # Rather than filling in a slash command's options.


@dataclass(frozen=True)
class Response:
    text: str
    document: str
    visibility: Visibility
    language: Language
    actions: tuple[Action, ...] = ()
    form: Form | None = None
    routine: bool = False
    file: File | None = None
    wants_file: bool = False
    prose: str = ""
    embeds: tuple[Embed, ...] = ()

    @property
    def plain_text(self) -> str:
        """Gives all of it, for a platform that has no formatting."""
        return "\n\n".join(filter(None, (self.text, self.prose, self.document)))


Respond = Callable[[Response], Awaitable[None]]
Detach = Callable[[Callable[[], Awaitable[None]]], None]
_Result = tuple[Answer | Later, Visibility]


class Dispatcher:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.commands = registry.with_added(stage.services.commands)

    @property
    def host(self) -> Host:
        return self.stage

    def channel(self, caller: Caller) -> Channel:
        return Channel(self.stage, caller.place, caller.person)

    async def card(self, place: Place, message_id: str) -> Card | None:
        """Gives the review items that a message shows, for a reaction to it."""
        return await self.stage.card(place, message_id)

    async def receive_talk(self, message: Incoming) -> None:
        """Plays a message from a platform that has a menu, where a typed command is not run."""
        if not parser.is_command(message.typed):
            await self.stage.hear(message)
        elif not message.author.bot and await self.stage.serves(message.place, message.author):
            async with self.stage.at(message.place) as table:  # It could not be answered privately.
                table.tell_once(Text("play.use_slash_menu"))

    async def receive(
        self, message: Incoming, respond: Respond, detach: Detach | None = None
    ) -> None:
        """Runs a text platform's message if it is a command, and otherwise plays it.

        `detach` takes a command's slow work, which is otherwise waited for.
        """
        if not await self.stage.serves(message.place, message.author):
            return
        text = clean(message.typed)
        if parser.is_command(text):
            if not (message.author.bot or message.missed):
                chinese = parser.is_in_chinese(text)
                caller = Caller(message.place, message.author, chinese, typing=True)
                await self._run(
                    caller,
                    lambda c: _execute(c, parser.parse(text, message.upload, self.commands)),
                    respond,
                    message.id,
                    detach,
                )
            return
        said = None if message.missed else verdicts.read(text)
        if said is not None and (card := await self._card_meant(message, text)):
            chinese = any(sign.isalpha() and not sign.isascii() for sign in text)
            caller = Caller(card.place, message.author, chinese, typing=True)
            await self._run(caller, partial(_decide, card, said), respond, message.id)
        else:
            await self.stage.hear(message)

    async def _card_meant(self, message: Incoming, text: str) -> Card | None:
        """Gives the notice that a verdict quotes, or that a moderator's bare one follows."""
        if message.quote:
            return await self.stage.card(message.place, message.quote.id)
        if not verdicts.is_plain(text):
            return None
        async with self.stage.at(message.place) as table:
            if not (table.playing and table.is_moderator(message.author)):
                return None
            queue = Channel(self.stage, message.place, message.author).reviews
            last = table.current.view.history.ids[-1:]
            newest = [each for each in await queue.pending() if each.turn in last]
            numbered = await queue.numbered(newest)
        return Card(message.place, {n: r.id for n, r in numbered.items()}) if newest else None

    async def invoke(self, caller: Caller, invocation: Invocation, respond: Respond) -> None:
        await self._run(caller, lambda context: _execute(context, invocation), respond)

    async def press(self, caller: Caller, command: str, respond: Respond) -> None:
        """Runs what a button or a form carries. That names its channel, which is not trusted."""
        services = self.stage.services
        try:
            if await services.database.run(lookups.is_elsewhere, caller.place):
                raise UserError("manners.not_this_server")
        except UserError as error:
            answer, visibility = _failure(error, caller.place)
            language = services.settings.language
            await respond(Response(render(answer.text, language), "", visibility, language))
            return
        await self._run(caller, partial(_pressed, command), respond)

    async def react(self, card: Card, person: Person, accept: bool, respond: Respond) -> None:
        """Decides all that the card shows. Players react to anything, and are not told off."""
        async with self.stage.at(card.place) as table:
            allowed = table.is_moderator(person)
        if allowed:
            said = [verdicts.Verdict(accept, (), takes_the_rest=True)]
            await self._run(Caller(card.place, person), partial(_decide, card, said), respond)

    async def suggest(
        self, caller: Caller, command: Command, name: str, values: Mapping[str, str]
    ) -> list[Suggestion]:
        """Gives completions for the argument `name`, as typed so far in `values`."""
        parameter = next(p for p in command.parameters if p.name == name)
        if not self.stage.services.meter.allows(caller.place, caller.person.id):
            return []
        async with self.stage.at(caller.place) as table:
            allowed = _allowed(table, caller.person, command)
            context = self._context(table, caller) if allowed else None
            # The first completion may have to read every card, or a whole book.
            return await asyncio.to_thread(parameter.complete, context, values)

    async def _run(
        self,
        caller: Caller,
        work: Callable[[Context], Awaitable[_Result]],
        respond: Respond,
        event_id: str | None = None,
        detach: Detach | None = None,
    ) -> None:
        table = self.stage.table(caller.place)
        try:
            if not self.stage.services.meter.allows(caller.place, caller.person.id):
                raise UserError("cast.not_served")
            async with self.stage.opened(table):
                if event_id and not await self._is_new(table, event_id):
                    return
                if event_id and not _worth_answering(table, caller.person):
                    return
                answer, visibility = await work(self._context(table, caller))
        except Exception as error:
            answer, visibility = _failure(error, caller.place)
        answering = partial(self._answer, table, caller, answer, visibility, respond)
        if detach and not isinstance(answer, Answer):
            detach(answering)
        else:
            await answering()

    async def _answer(
        self,
        table: ReadOnlyTable,
        caller: Caller,
        answer: Answer | Later,
        visibility: Visibility,
        respond: Respond,
    ) -> None:
        try:
            if not isinstance(answer, Answer):
                with self.stage.events.slow_command(caller.place, caller.person.id):
                    answer = await answer()
        except Exception as error:
            answer, visibility = _failure(error, caller.place)
        language, was_sent = self._context(table, caller).language, False
        text = table.words(answer.text, language)
        if caller.typing:
            text = parser.as_typed(text, language)
        try:
            await respond(_response(answer, text, visibility, language))
            was_sent = True
        finally:
            self.stage.wake(table)  # Only now, so that a greeting follows the answer.
            if answer.afterwards:
                await answer.afterwards(was_sent)

    def _context(self, table: ReadOnlyTable, caller: Caller) -> Context:
        language = table.language_for(caller.prefers_chinese)
        return Context(self.stage, table, caller.person, language, caller.typing)

    async def _is_new(self, table: ReadOnlyTable, event_id: str) -> bool:
        database = self.stage.services.database
        return await database.briefly(channels.first_receipt, table.place.channel, event_id)


def _response(answer: Answer, text: str, usual: Visibility, language: Language) -> Response:
    return Response(
        text=text,
        document=answer.document,
        visibility=answer.visibility or usual,
        language=language,
        actions=answer.actions,
        form=answer.form,
        routine=answer.routine,
        file=answer.file,
        wants_file=answer.wants_file,
        prose=answer.prose,
        embeds=answer.embeds,
    )


async def _execute(context: Context, invocation: Invocation) -> _Result:
    command = invocation.command
    if not _allowed(context.table, context.person, command):
        raise NotAllowed("command.moderators_only", path=command.path)
    try:
        arguments = command.arguments.model_validate(invocation.values)
    except ValidationError as error:
        first = error.errors()[0]
        key = "command.missing" if first["type"] == "missing" else "command.invalid"
        raise UserError(
            key, name=Text(f"blank.{first['loc'][0]}"), usage=command.worded_usage
        ) from None
    return await command.handler(context, arguments), command.visibility


def _failure(error: Exception, place: Place) -> tuple[Answer, Visibility]:
    if isinstance(error, LimitReached):
        return Answer(error.advice), Visibility.QUIET
    if isinstance(error, UserError) and not isinstance(error, StorageError):
        return Answer(error.text), Visibility.QUIET
    return Answer(explain(error, place)), Visibility.QUIET


async def _pressed(command: str, context: Context) -> _Result:
    """A leading `@turn` ties a button to that turn, for as long as it is the last."""
    if command.startswith("@"):
        slot, _, command = command[1:].partition(" ")
        if (await last_turn(context.table)).slot != slot:
            raise UserError("branch.old_buttons")
    return await _execute(context, parser.parse(f"/rp {command}"))


async def _decide(card: Card, said: list[verdicts.Verdict], context: Context) -> _Result:
    """The card is its own preview, so nothing more is asked."""
    if not context.table.is_moderator(context.person):
        path = (review.reject if said and not said[0].accept else review.accept).path
        raise NotAllowed("command.moderators_only", path=path)
    chosen = {card.reviews[n]: yes for n, yes in verdicts.by_number(said, card.reviews).items()}
    one_by_one = not any(verdict.takes_the_rest for verdict in said)
    return Answer(await review.decide_notice(context, chosen, one_by_one)), Visibility.PUBLIC


def _worth_answering(table: ReadOnlyTable, person: Person) -> bool:
    """Another bot may repeat what it is told, and that can start with `/rp`."""
    if table.is_moderator(person):
        return True
    goes_on = admission.keeps_talking_to(table, person)
    table.bot_loops.answered(person.id)
    return goes_on


def _allowed(table: ReadOnlyTable, person: Person, command: Command) -> bool:
    return command.who is not Who.MODERATOR or table.is_moderator(person)
