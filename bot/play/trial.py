"""A table for trying a card or a world out. Its story is in memory, and no channel hears it."""

import dataclasses
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from bot.chat import Person
from bot.library.persona import Persona
from bot.play.facts import notices
from bot.play.intake import understanding
from bot.play.read_only import ReadOnlyTable
from bot.play.rewinding import greetings
from bot.play.showing import Posting
from bot.play.subscribers import Topic
from bot.play.table import Table
from bot.play.turns import prompting
from bot.play.turns.generation import ReplyGenerator
from bot.play.values import settling
from bot.prompt.builder import Prompt
from bot.prompt.scene import Scene
from bot.storage import ledger
from bot.storage.changes import Changes
from bot.story.entries import Entry, LeadChosen, Replied, WorldsChosen
from bot.story.view import View

PURPOSE = "trial"  # Its calls are counted under this.


class TrialTable(Table):
    """Builds prompts and reads replies as a channel's does. It keeps no facts and recalls nothing.

    It has the server's settings and the channel's model, and spends from their allowances.
    """

    def __init__(self, real: ReadOnlyTable, person: Person, preset: str = "") -> None:
        super().__init__(real.services, real.platform, real.place, real.server)
        chosen = {"model": real.channel.values.get("model"), "preset": preset}
        self.channel.load({name: value for name, value in chosen.items() if value})
        self._story, self._person = ledger.Story(), person
        self._entries: list[Entry] = []

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Table]:
        yield self

    async def commit(self, changes: Changes) -> bool:
        assert self.story
        self._entries += [ledger.advance(self.story, body, None) for body in changes.bodies]
        return True

    def publish(self, *topics: Topic) -> None:
        """Nothing has changed that anyone else can see."""

    def scene(self, persona: Persona | str | None = None) -> Scene:
        return dataclasses.replace(super().scene(persona), offers_tool=False)

    def folded(self, summary: str, content: str) -> str:
        return f"▸ {summary}\n{content}"

    @property
    def has_model(self) -> bool:
        """The embedded model has no address while a panel is served with the bot stopped."""
        meter = self.services.meter
        return bool(meter.endpoints[meter.chosen(self.options.model)].client.address)

    @property
    def length(self) -> int:
        return len(self._entries)

    @contextmanager
    def rewound(self, length: int) -> Iterator[None]:
        """Goes back to where it had this length. If the block fails, all is as it was before."""
        before = list(self._entries)
        if length < len(before):
            self._replay(before[:length])
        try:
            yield
        except BaseException:
            self._replay(before)
            raise

    async def seat(self, persona: Persona, worlds: tuple[str, ...] = ()) -> None:
        lead = LeadChosen(persona=persona.id, name=persona.name)
        await self.record(lead, WorldsChosen(worlds=worlds))
        await self.read_worlds(persona)

    async def greet(self, index: int) -> str:
        """Gives the greeting as it is shown."""
        scene, user = self.scene(), self._person.name
        body = await greetings.prepared(self, scene, index, user)
        shown = await greetings.shown(self, scene, body, user)
        await self.record(body)
        return shown

    async def hear(self, text: str) -> None:
        """The moderator plays a player, whose words are no narration."""
        lead = self.current.view.cast.founders[0]
        await self.read_worlds(self.persona(lead))  # The card may have been edited meanwhile.
        post = understanding.posted(self, text, self._person.name)
        said = post.kept_with(understanding.spoken(self, self._person, post.text, (lead,)))
        await self.record(said.model_copy(update={"moderator": False}))

    async def prompt(self) -> Prompt:
        """Raises CardTooLarge."""
        return (await prompting.begin(self, self.scene())).prompt()

    async def answer(self) -> tuple[str, Prompt]:
        """Gives the reply as it is shown, and what it was written from. Raises ModelError."""
        scene = self.scene()
        prompt = (await prompting.begin(self, scene)).prompt()
        await self.services.meter.admit(self.place, self._person.id)
        model = self.model(PURPOSE, [self._person.id], preset=scene.preset)
        written = await ReplyGenerator(model, self.tool_backoff, scene, prompt, None, ()).write()
        body = Replied(
            persona=scene.persona.id,
            name=scene.persona.name,
            text=written.reply.text,
            answers=tuple(line.entry.id for line in scene.answering),
            output=written.reply.output,
            timers=prompt.timers,
            variables={**prompt.variables, **written.variables},
            updates=prompt.updates,
            skills=prompt.skills,
        )
        body = settling.with_macros_run(scene, body)
        shown = notices.shown_text(self, body, scene.persona, Posting(scene.view))
        await self.record(body)
        return shown, prompt

    def _replay(self, entries: list[Entry]) -> None:
        story, self._entries = self.current, entries
        story.view = View()
        for entry in entries:
            story.view.apply(entry)
        self.prompts.forget_story()
