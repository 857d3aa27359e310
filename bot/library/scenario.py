"""Reading a world's `simulation/` and `agent-context/` folders, as NeuroBook lays them out."""

import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bot.i18n import Text
from bot.library import documents
from bot.library.fields import Fields, split_list
from bot.library.problems import Problem, Severity
from bot.text.clean import clean, one_line
from bot.text.files import UnreadableFile, read_text
from bot.text.words import fold
from bot.text.yaml_tree import parse_mapping

FOLDER, CONTEXT = "simulation", "agent-context"
LEADER, WRITER = f"{CONTEXT}/simulator.leader", f"{CONTEXT}/rp.writer"
SUFFIXES = (".md", ".jsonl")
MISTAKEN_SUFFIXES = (".txt", ".json")  # Such a file is not read, and draws a warning.
MAX_MIB = 8
MAX_SUBJECTS = 100
_MOST_NOTES, _NOTE_CHARACTERS = 10, 8000
_FENCED = re.compile(r"^```ya?ml[^\S\n]*\n(.*?)^```", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_TICK = re.compile(r"([0-9]{1,6})(?:-.*)?")

Data = dict[str, Any]


def has_scenario(folder: Path) -> bool:
    return (folder / FOLDER).is_dir()


def is_migration_note(path: str) -> bool:
    """NeuroBook writes these when it imports a card, to say how the card could be simulated."""
    return path.startswith("reference/") and "simulation-migration" in path


def migration_notes(folder: Path) -> str:
    reference = folder / "reference"
    files = [] if reference.is_symlink() else documents.files_below(reference, ".md")
    named = [file for file in files if is_migration_note(file.relative_to(folder).as_posix())]
    notes = []
    for file in named[:_MOST_NOTES]:
        with contextlib.suppress(UnreadableFile):  # A draft can do without it.
            notes.append(read_text(file).text[:_NOTE_CHARACTERS])
    return "\n\n".join(notes)


def read_scenario(folder: Path, problems: list[Problem]) -> Data:
    """Plain values, with the names of the ledger's `Staged`."""
    return _Reader(folder, problems).read()


class _Reader:
    def __init__(self, folder: Path, problems: list[Problem]) -> None:
        self._folder, self._root, self._problems = folder, folder / FOLDER, problems
        found = [
            file
            for name in (FOLDER, CONTEXT)
            if not (folder / name).is_symlink()
            for file in documents.files_below(folder / name, *SUFFIXES, *MISTAKEN_SUFFIXES)
        ]
        self._files = {file for file in found if file.suffix.lower() in SUFFIXES}
        self._alike = {_likeness(file): file for file in (*found, *self._files)}

    def read(self) -> Data:
        people = self._folders("subjects")
        size = sum(file.stat().st_size for file in self._files)
        if size > MAX_MIB * 2**20 or len(people) > MAX_SUBJECTS:
            self._report("error", self._root, "too_large", mib=MAX_MIB, most=MAX_SUBJECTS)
            return {"setting": {}, "subjects": [], "past": []}
        subjects: dict[str, Data] = {}
        for folder in people:
            subject = self._subject(folder)
            if subjects.setdefault(fold(subject["id"]), subject) is not subject:
                self._report("error", folder / "subject.md", "same_id", id=subject["id"])
        current, scene = self._markdown(self._root / "runs/current.md")
        setting = {
            "context": self._text(self._folder / LEADER / "context.md"),
            "memory": self._text(self._folder / LEADER / "memory.md"),
            "style": self._text(self._folder / WRITER / "context.md"),
            "style_memory": self._text(self._folder / WRITER / "memory.md"),
            "scene": scene,
            "time": current.text("time"),
            "entities": [self._entity(folder) for folder in self._folders("entities")],
        }
        past = sorted(self._past(), key=lambda tick: tick["number"])
        return {"setting": setting, "subjects": [*subjects.values()], "past": past}

    def _subject(self, folder: Path) -> Data:
        fields, secrets = self._markdown(folder / "subject.md")
        subject_id = one_line(fields.text("id") or folder.name, 80)
        kind = fields.text("kind")
        usual = "user" if fold(kind) in ("player", "玩家") else "simulator"
        played = fields.choice("controlledBy", ("user", "simulator"), usual) == "user"
        soul = self._text(folder / "soul.md")
        if not (soul or played):
            self._report("error", folder / "soul.md", "no_soul")
        subject = {
            "id": subject_id,
            "name": one_line(fields.text("name"), 80) or subject_id,
            "played": played,
            "kind": kind,
            "profile": fields.text("profile"),
            "source": fields.text("canonicalSource"),
            "description": fields.text("description"),
            "secrets": secrets,
            "soul": soul,
            **{name: self._text(folder / f"{name}.md") for name in ("mind", "state")},
            "events": list(self._events(folder / "events.jsonl")),
            "memory": self._memory(folder / "memory.jsonl"),
        }
        fields.report_unknown()
        return subject

    def _entity(self, folder: Path) -> Data:
        files = [folder / f"{name}.md" for name in ("entity", "state")]
        about, state = map(self._text, files)
        if not (about or state):
            self._report("warning", files[0], "empty_entity")
        facts, now = map(self._fenced, files, (about, state))
        name = now.text("subjectVisibleName") or facts.text("displayName") or folder.name
        return {
            "id": one_line(folder.name, 80),
            "name": one_line(name, 80),
            "visible": "; ".join(now.texts("subjectVisibleProperties", separated=False)),
            "about": about,
            "state": state,
        }

    def _past(self) -> Iterator[Data]:
        for folder in self._folders("runs/ticks"):
            if found := _TICK.fullmatch(folder.name):
                texts = {name: self._text(folder / f"{name}.md") for name in ("report", "prose")}
                yield {"folder": folder.name, "number": int(found[1]), **texts}
            else:
                self._report("warning", folder, "bad_tick")

    def _events(self, file: Path) -> Iterator[Data]:
        for line, record in self._records(file):
            event = {key: _words(record.get(key)) for key in ("text", "tick", "time")}
            if event["text"]:
                yield event
            else:
                self._report("warning", file, "bad_event", line)

    def _memory(self, file: Path) -> list[Data]:
        beliefs: dict[str, Data] = {}
        for line, record in self._records(file):
            topic, view = _words(record.get("topic")), _words(record.get("view"))
            aliases = record.get("aliases")
            listed = aliases if isinstance(aliases, list) else split_list(_words(aliases))
            names = list(filter(None, map(_words, listed)))
            if not (topic and view):
                self._report("warning", file, "bad_memory", line)
            elif fold(topic) in beliefs:
                self._report("error", file, "same_topic", line, topic=one_line(topic, 60))
            else:
                beliefs[fold(topic)] = {"topic": topic, "view": view, "aliases": names}
        return list(beliefs.values())

    def _records(self, file: Path) -> Iterator[tuple[int, Data]]:
        """A line that is no object counts as an empty one."""
        for number, line in enumerate(self._text(file, strip=False).split("\n"), 1):
            if line := line.strip().lstrip("\ufeff"):
                try:
                    record = json.loads(line)
                except (ValueError, RecursionError):
                    record = {}
                yield number, record if isinstance(record, dict) else {}

    def _folders(self, name: str) -> list[Path]:
        found = documents.children(self._root / name)
        return [path for path in found if path.is_dir() and not path.is_symlink()]

    def _find(self, wanted: Path) -> Path | None:
        """In any case, as Windows would. Notepad's `mind.md.txt` must not pass for no file."""
        found = wanted if wanted in self._files else self._alike.get(_likeness(wanted))
        if found and found.name.lower() != wanted.name:
            text = Text("sim.misnamed_file", name=wanted.name)
            self._problems.append(Problem("warning", found, 1, text))
            return None
        return found

    def _text(self, wanted: Path, strip: bool = True) -> str:
        if not (file := self._find(wanted)):
            return ""
        try:
            text = documents.read_plain(file, self._problems)
        except UnreadableFile as error:
            self._unreadable("error", file, error)
            return ""
        return text.strip() if strip else text

    def _markdown(self, wanted: Path) -> tuple[Fields, str]:
        if file := self._find(wanted):
            try:
                return documents.read_markdown(file, self._problems)
            except UnreadableFile as error:
                self._unreadable("error", file, error)
        return Fields({}, wanted, self._problems), ""

    def _fenced(self, file: Path, text: str) -> Fields:
        try:
            if found := _FENCED.search(text):
                line = text.count("\n", 0, found.start(1)) + 1
                return Fields(parse_mapping(found[1], line), file, self._problems)
        except UnreadableFile as error:
            self._unreadable("warning", file, error)
        return Fields({}, file, self._problems)

    def _unreadable(self, severity: Severity, file: Path, error: UnreadableFile) -> None:
        self._problems.append(Problem(severity, file, error.line, error.text))

    def _report(
        self, severity: Severity, file: Path, key: str, line: int = 1, **arguments: object
    ) -> None:
        self._problems.append(Problem(severity, file, line, Text(f"scenario.{key}", **arguments)))


def _likeness(file: Path) -> tuple[str, str]:
    """The same for names that differ only in case or suffixes."""
    return str(file.parent).lower(), file.name.partition(".")[0].lower()


def _words(value: object) -> str:
    return clean(str(value)).strip() if isinstance(value, str | int | float) else ""
