"""A simulation as files: the layout that it starts from, or its prose as a manuscript."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain

from bot.i18n import Language, Text
from bot.library import documents, scenario
from bot.library.world import World
from bot.play.simulation import reports
from bot.play.simulation.reports import Played
from bot.play.simulation.requests import fact_lines
from bot.play.simulation.situation import deleted_in
from bot.story.entries import Entry
from bot.story.records import Record
from bot.story.simulation.records import ENTITY, Confided, Experience, Setting, Staged, Ticked
from bot.story.simulation.running import experience, remembered
from bot.story.view import View
from bot.text.words import slug

Files = Iterator[tuple[str, str | bytes]]
_RUNS = f"{scenario.FOLDER}/runs"


def manuscript(view: View, branch: list[Entry]) -> str:
    """Only what the whole table has read."""
    setting = view.simulation.setting
    assert setting
    blocks = [f"# {setting.title}"]
    blocks += [tick.prose for staged in _stagings(branch) for tick in staged.past]
    for played in reports.ticks_in(branch):
        blocks += [f"## {played.tick.number}. {played.tick.title}".rstrip(". "), played.prose]
    return "\n\n".join(filter(None, blocks)) + "\n"


def folder(
    view: View, branch: list[Entry], currency: str, language: Language, world: World | None
) -> bytes:
    """A zip, which imports again as a world."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in chain(_Layout(view, branch, currency, language).files(), _lore(world)):
            archive.writestr(name, content if isinstance(content, bytes) else f"{content}\n")
    return data.getvalue()


def _lore(world: World | None) -> Files:
    """The world's own files, as they now stand."""
    if world is None:
        return
    home = world.file.parent
    if world.file.is_file() and world.file.name.lower() == "world.md":
        fields, core = documents.read_source(world.file)
        kept = {key: value for key, value in fields.items() if key not in ("id", "entryRoot")}
        yield "WORLD.md", documents.markdown(kept, core)
    for entry in world.entries:
        path = entry.file.relative_to(home)
        if world.entry_root and entry.file.is_relative_to(world.entry_root):
            path = "entries" / entry.file.relative_to(world.entry_root)
        yield path.as_posix(), entry.file.read_bytes()


class _Layout:
    def __init__(self, view: View, branch: list[Entry], currency: str, language: Language) -> None:
        self._view, self._branch = view, branch
        self._currency, self._language = currency, language
        self._simulation = view.simulation
        self._ticks = reports.ticks_in(branch)
        self._folders: set[str] = set()

    def files(self) -> Files:
        setting = self._simulation.setting
        assert setting
        notes = [f"- {p.tick.number:06}: {p.tick.note}" for p in self._ticks if p.tick.note]
        yield f"{scenario.LEADER}/context.md", setting.context
        yield f"{scenario.LEADER}/memory.md", "\n".join([setting.memory, *notes]).strip()
        yield f"{scenario.WRITER}/context.md", setting.style
        yield f"{scenario.WRITER}/memory.md", setting.style_memory
        yield f"{_RUNS}/current.md", documents.markdown({"time": setting.time}, setting.scene)
        yield from self._subjects()
        for entity in setting.entities:
            at = self._folder("entities", entity.id)
            yield f"{at}/entity.md", entity.about
            yield f"{at}/state.md", self._with_facts(entity.state, ENTITY + entity.id)
        yield from self._runs(setting)

    def _subjects(self) -> Files:
        events, deleted = self._events(), deleted_in(self._view)
        for subject in self._simulation.subjects.values():
            at, key = self._folder("subjects", subject.id), self._simulation.key_of(subject.id)
            fields = {
                "id": subject.id,
                "name": subject.name,
                "kind": subject.kind or None,
                "profile": subject.profile or None,
                "controlledBy": "user" if subject.played else "simulator",
                "canonicalSource": subject.source or None,
                "description": subject.description or None,
            }
            yield f"{at}/subject.md", documents.markdown(fields, subject.secrets)
            yield f"{at}/soul.md", subject.soul
            yield f"{at}/events.jsonl", _lines(remembered(events.get(subject.id, ()), deleted))
            yield f"{at}/memory.jsonl", _lines(subject.memory)
            yield f"{at}/mind.md", self._with_facts(subject.mind, key, of_mind=True)
            yield f"{at}/state.md", self._with_facts(subject.state, key)

    def _events(self) -> dict[str, list[Experience]]:
        """From the ledger, as the view keeps only the newest."""
        events: dict[str, list[Experience]] = {}
        number, time = 0, ""
        for body in (entry.body for entry in self._branch):
            parts = (body.part,) if isinstance(body, Confided) else getattr(body, "parts", ())
            if isinstance(body, Staged):
                events |= {subject.id: list(subject.events) for subject in body.subjects}
                time = body.setting.time if body.setting else time
                number = max((tick.number for tick in body.past), default=number)
            elif isinstance(body, Ticked):
                number, time = body.number, body.time or time
            for part in parts:
                if subject := self._simulation.subjects.get(part.subject):
                    events[subject.id] += experience(part, subject, number, time)
        return events

    def _runs(self, setting: Setting) -> Files:
        stagings = list(_stagings(self._branch))
        folders = []
        for past in (tick for staged in stagings for tick in staged.past):
            folders.append(past.folder)
            yield f"{_RUNS}/ticks/{past.folder}/report.md", past.report
            yield f"{_RUNS}/ticks/{past.folder}/prose.md", past.prose
        time = next((staged.setting.time for staged in stagings if staged.setting), "")
        for played in self._ticks:
            tick = played.tick
            folders.append(name := f"{tick.number:06}-{slug(tick.title) or 'tick'}")
            yield f"{_RUNS}/ticks/{name}/report.md", self._report(played, name, time)
            yield f"{_RUNS}/ticks/{name}/prose.md", played.prose
            time = tick.time or time
        links = (f"- [{name}](ticks/{name}/prose.md)" for name in folders)
        yield f"{_RUNS}/index.md", "\n".join([f"# {setting.title}\n", *links])

    def _report(self, played: Played, name: str, time: str) -> bytes:
        fields = {"type": "simulation-run", "runId": name, "mode": "rp", "status": "committed"}
        fields |= {"worldTimeBefore": time, "worldTimeAfter": played.tick.time or time}
        text = reports.report(self._view, played, self._currency, self._language)
        return documents.markdown(fields, text)

    def _with_facts(self, text: str, key: str, of_mind: bool = False) -> str:
        facts = (line for _, line in fact_lines(self._view.books.state, key))
        lines = sorted(f"- {line}" for line in facts if line.startswith("mind") == of_mind)
        heading = Text("sim.facts_as_of", number=self._simulation.number).render(self._language)
        return "\n".join([text, f"\n## {heading}\n", *lines]).strip() if lines else text

    def _folder(self, kind: str, key: str) -> str:
        """An id may be anything, and two may differ only in what a file's name cannot hold."""
        name = f"{scenario.FOLDER}/{kind}/{slug(key) or kind}"
        while name in self._folders:
            name += "-2"
        self._folders.add(name)
        return name


def _stagings(branch: list[Entry]) -> Iterator[Staged]:
    return (entry.body for entry in branch if isinstance(entry.body, Staged))


def _lines(records: Iterable[Record]) -> str:
    fields = (record.model_dump(exclude={"actions"}, exclude_defaults=True) for record in records)
    return "\n".join(json.dumps(each, ensure_ascii=False) for each in fields)
