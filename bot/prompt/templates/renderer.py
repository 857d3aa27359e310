"""Running the templates of one prompt, on the story's variables, messages and lore."""

import logging
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from bot.i18n import Text
from bot.library import template_syntax
from bot.library.chance import draw
from bot.library.entry import LoreEntry
from bot.library.macros import Macros
from bot.library.template_syntax import NotRun, has_template
from bot.library.world import World
from bot.prompt.scene import Scene
from bot.prompt.templates.access import NeedsProcess, Rules
from bot.prompt.templates.entries import Entries
from bot.prompt.templates.session import Request, Session, Stopped
from bot.story.accounts import is_cue
from bot.story.entries import Said
from bot.text import trees
from bot.text.clean import clean

log = logging.getLogger(__name__)

_MOST_MESSAGES = 50
_LONGEST_MESSAGE = 8000  # Characters.


class Omission(NamedTuple):
    """Is a template that did not run."""

    file: Path | None
    name: str  # Empty if it is secret.
    reason: Text


class Templates:
    """They share one context, so that one can use what an earlier one has defined."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.omissions: list[Omission] = []
        self.called: list[LoreEntry] = []  # By `activewi`.
        self._session: Session | None = None
        self._is_running = False

    def of_card(self, macros: Macros, text: str, original: str = "") -> str:
        persona = self._scene.persona
        return self.of_text(macros, text, persona.file, persona.name, original)

    def of_text(
        self, macros: Macros, text: str, file: Path | None, name: str, original: str = ""
    ) -> str:
        """Expands a text of a card or a preset. If it cannot run, its plain part is kept."""

        def expand(part: str) -> str:
            return macros.expand(part, original)

        if not has_template(text):
            return expand(text)
        try:
            self._check(lambda rules: rules.against_text(file, text))
            return self._run(macros, text, expand)
        except NotRun as error:
            self.omissions.append(Omission(file, name, error.text))
            return expand(template_syntax.plain_part(text))

    def of_entry(self, macros: Macros, world: World, entry: LoreEntry) -> str:
        """Expands an imported entry. Raises NotRun."""
        if not has_template(template := entry.marks.template(entry.body())):
            return macros.expand(template)
        try:
            self._check(lambda rules: rules.against_entry(world, entry))
            return self._run(macros, template, macros.expand, world, entry.marks.is_private).strip()
        except NotRun as error:
            self._note(world, entry, error)
            raise

    def _note(self, world: World, entry: LoreEntry, error: NotRun) -> None:
        self.omissions.append(Omission(world.file, "" if entry.secret else entry.name, error.text))

    def _check(self, objection: Callable[[Rules], Text | None]) -> None:
        access = self._scene.sandbox
        if reason := objection(access.rules) if access else Text("templates.not_here"):
            raise NotRun(reason)

    def _run(
        self,
        macros: Macros,
        template: str,
        expand: Callable[[str], str],
        world: World | None = None,
        is_private: bool = False,
    ) -> str:
        access, server = self._scene.sandbox, self._scene.place.server
        assert access
        if reason := access.resting.reason(server, template):
            raise NotRun(reason)
        if access.process is None:
            raise NeedsProcess
        if self._is_running:  # An entry that was brought in has a macro such as `{{description}}`.
            raise NotRun("templates.not_here")
        self._session = self._session or Session(access.process, self._setting(macros))
        self._session.check_time()
        job = _job(template, expand, world, is_private)  # Its macros may set variables.
        job["variables"] = trees.merged(self._entries.initial_variables, macros.store.as_json())
        self._is_running, already_called = True, len(self.called)
        try:
            report = self._session.run(job, lambda request: self._answer(macros, request))
        except NotRun as error:
            del self.called[already_called:]
            if isinstance(error, Stopped):
                log.warning("%s: a template was left out: %s", self._scene.place.channel, error)
                access.resting.add(server, template, error.text)
            raise
        finally:
            self._is_running = False
        for write in report.writes:
            # Reading it anew leaves only numbers and text that the ledger can hold.
            if isinstance(read := trees.from_text(trees.as_text([write.value])), list):
                macros.store.write(tuple(map(clean, write.path)), read[0], write.is_global)
        return clean(report.text or "")

    def _answer(self, macros: Macros, request: Request) -> JsonValue:
        if request.kind == "titles":
            return [*self._entries.titles]
        if not (found := self._entries.find(request.book, request.title)):
            return None
        world, entry = found
        if request.kind == "activate":
            self.called += [entry] * (entry.enabled or request.force)
            return {"comment": entry.name}
        if not world.settings.tavern:
            return {"text": entry.body()}
        if not has_template(template := entry.marks.template(entry.body())):
            return {"text": macros.expand(template)}
        try:
            self._check(lambda rules: rules.against_entry(world, entry))
            return _job(template, macros.expand, world, entry.marks.is_private)
        except NotRun as error:
            self._note(world, entry, error)
            return None

    @cached_property
    def _entries(self) -> Entries:
        return Entries(self._scene.worlds, self._scene.persona)

    def _setting(self, macros: Macros) -> dict[str, JsonValue]:
        """Gives what stays the same for the whole prompt. It has only what the persona knows."""
        scene, values = self._scene, macros.values
        heard = map(scene.view.heard, scene.witnessed())
        recent = islice((body for body in heard if body.text and not is_cue(body)), _MOST_MESSAGES)
        messages: list[JsonValue] = [
            {
                "role": "user" if isinstance(b, Said) else "assistant",
                "text": b.text[:_LONGEST_MESSAGE],
            }
            for b in recent
        ]
        return {
            "seed": int(draw(scene.seed) * 2**32),
            "messages": messages[::-1],
            "constants": {
                "userName": values["user"],
                "charName": values["char"],
                "assistantName": values["char"],
                "chatId": scene.story_id,
                "lastMessageId": int(values["lastmessageid"]),
                "lastMessage": values["lastmessage"],
                "lastUserMessage": values["lastusermessage"],
                "lastCharMessage": values["lastcharmessage"],
                "generateType": scene.generation,
                "runType": "generate",
            },
        }


def _job(
    template: str, expand: Callable[[str], str], world: World | None, is_private: bool
) -> dict[str, JsonValue]:
    return {
        "script": template_syntax.script(template, expand),
        "shares": [] if is_private else [*template_syntax.declared_names(template)],
        "book": world.id if world else "",
    }
