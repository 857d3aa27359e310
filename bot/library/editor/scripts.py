"""The regex scripts of a file, a preset or a card as a list, and each of them as a form."""

import json
import uuid
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from bot.i18n import Text, UserError
from bot.library import editing, presets, script_runner, script_sets
from bot.library.catalog import Library
from bot.library.editor import json_files
from bot.library.editor.cards import NAME
from bot.library.editor.forms import Address, Editable, Gone, Texts, Written
from bot.library.editor.inputs import Input, Value, short_digest
from bot.library.editor.parts import MOVE, OFF, ON, REMOVE, Parts, Row, has_all, moved
from bot.library.persona import Persona
from bot.library.scripts import MAX_SCRIPTS, Script, Source, Substitution, is_scripts, read_scripts
from bot.library.store import Files
from bot.text.clean import one_line

Json = dict[str, Any]

_PLACEMENTS: dict[str, int] = {"player": 1, "reply": 2, "lore": 5}
_PASSES = ("store", "display", "prompt", "both")
_FIND = Input("findRegex", "code", most=script_runner.MAX_PATTERN)
_REPLACE = Input("replaceString", "code")
_NEW = Script("", "", passes=("display",))


class NewScriptSet(Editable):
    """A file cannot be without a script, so it is made with its first."""

    def __init__(self, library: Library) -> None:
        self._library = library
        find = replace(_FIND, is_required=True)
        super().__init__(Address("regex"), "", (NAME, ""), (find, ""), (_REPLACE, ""))

    def errors(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        return _of_pattern(texts)

    def written(self, changes: Mapping[str, Value]) -> Written:
        _edit(script := _blank(), changes)
        name = str(changes["name"])
        return Written(
            *json_files.created(self._library, self.address, name, [script], frozenset())
        )


class ScriptSetHead(Editable):
    def __init__(self, library: Library, file: Path) -> None:
        self._library, self._file, found = library, file, script_sets.load_set(file, [])
        super().__init__(Address("regex", found.id), found.name, (NAME, found.name))

    def written(self, changes: Mapping[str, Value]) -> Written:
        data, name = script_sets.read_data(self._file), changes["name"]
        files = json_files.changed(self._library, self.address, self._file, data, name)
        return Written(self.address, files)


class Scripts(Parts):
    actions = (ON, OFF, MOVE, REMOVE)

    def __init__(self, address: Address, held: object, save: Callable[[list[Any]], Files]) -> None:
        """`held` is one script or a list. What is no script in it is kept."""
        self._address, self._save = address._replace(key=""), save
        self._items = list(held) if isinstance(held, list) else [held] if held else []
        self._by_key: dict[str, Json] = {}
        self._ids: dict[str, str] = {}
        for fields in [each for each in self._items if isinstance(each, dict) and is_scripts(each)]:
            # One without an id of its own is given this when it is saved, and so keeps its key.
            own = str(
                fields.get("id")
                or short_digest(repr((fields.get("scriptName"), fields["findRegex"])))
            )
            while (key := short_digest(own)) in self._by_key:
                own = short_digest(own)
            self._by_key[key], self._ids[key] = fields, own

    def matching(self, words: Sequence[str], only: str) -> list[str]:
        return [
            key
            for key in self._by_key
            for script in [self.script(key)]
            if only != ("off" if script.enabled else "on")
            and has_all(words, script.name, script.find, script.replace)
        ]

    def script(self, key: str, changes: Mapping[str, Value] | None = None) -> Script:
        """Gives it as it would be with these changes."""
        if key and key not in self._by_key:
            raise Gone("editor.part_gone")
        _edit(fields := dict(self._by_key[key]) if key else _blank(), changes or {})
        return read_scripts(fields)[0]

    def row(self, key: str) -> Row:
        script, number = self.script(key), list(self._by_key).index(key) + 1
        is_invalid = script.find and not script_runner.is_valid(script)
        marks = (*script.passes, *["invalid"] * bool(is_invalid))
        find, excerpt = one_line(script.find, 80), one_line(script.replace[:400], 160)
        return Row(
            key, number, script.name, script.enabled, None, (find,) * bool(find), excerpt, marks
        )

    def editable(self, key: str) -> Editable:
        return _Script(self, self._address._replace(key=key), self.script(key) if key else _NEW)

    def changed(self, keys: Collection[str], action: str, value: Value) -> Written:
        chosen = [fields for key, fields in self._by_key.items() if key in keys]
        if action == "remove":
            gone = set(map(id, chosen))
            self._items = [item for item in self._items if id(item) not in gone]
            if self._address.kind == "regex" and not is_scripts(self._items):
                raise UserError("editor.last_script")
        elif action == "move" and isinstance(value, int):
            self._items = moved(self._items, chosen, value)
        else:
            for fields in chosen:
                fields["disabled"] = action == "off"
        return self._saved("")

    def edited(self, key: str, changes: Mapping[str, Value]) -> Written:
        if not key:
            if len(self._by_key) >= MAX_SCRIPTS:
                raise UserError("scripts.too_many", most=MAX_SCRIPTS)
            self._items.append(fields := _blank())
        _edit(self._by_key[key] if key else fields, changes)
        return self._saved(key or short_digest(fields["id"]))

    def _saved(self, key: str) -> Written:
        for each, own in self._ids.items():
            if str(self._by_key[each].get("id")) != own:
                self._by_key[each]["id"] = own
        return Written(self._address._replace(key=key), self._save(self._items))


def of_set(library: Library, address: Address, file: Path) -> Scripts:
    def save(items: list[Any]) -> Files:
        return json_files.changed(library, address, file, items)

    return Scripts(address, script_sets.read_data(file), save)


def of_preset(library: Library, address: Address, file: Path) -> Scripts:
    data = presets.read_data(file)
    extensions = presets.extensions_of(data)

    def save(items: list[Any]) -> Files:
        presets.body_of(data)["extensions"] = extensions | {"regex_scripts": items}
        return json_files.changed(library, address, file, data)

    return Scripts(address, extensions.get("regex_scripts"), save)


def has_own_scripts(card: Persona) -> bool:
    """Only an imported card can. Any other names files of scripts."""
    return bool(card.file and card.macros and card.file.with_name(script_sets.CARD_SOURCE).exists())


def of_card(library: Library, address: Address, card: Persona) -> Scripts:
    if not (card.file and has_own_scripts(card)):
        raise Gone("editor.no_own_scripts")
    try:
        data = holder = json.loads(card.file.with_name(script_sets.CARD_SOURCE).read_bytes())
        holder = holder["data"] if isinstance(holder.get("data"), dict) else holder
    except (OSError, ValueError, RecursionError, AttributeError) as error:
        raise UserError("scripts.bad_data", reason=one_line(str(error), 100)) from None

    def save(items: list[Any]) -> Files:
        extensions = found if isinstance(found := holder.get("extensions"), dict) else {}
        holder["extensions"] = extensions | {"regex_scripts": items}
        folder = editing.own_folder(library, "personas", card.id, card.file)
        source = {(folder / script_sets.CARD_SOURCE).as_posix(): json_files.encoded(data)}
        return {**editing.edit_fields(library, card, {}), **source}

    return Scripts(address, script_sets.in_card(data), save)


class _Script(Editable):
    def __init__(self, scripts: Scripts, address: Address, script: Script) -> None:
        self._scripts = scripts
        super().__init__(
            address,
            script.name,
            (NAME, script.name),
            (_FIND, script.find),
            (_REPLACE, script.replace),
            (Input("enabled", "flag"), script.enabled),
            (Input("sources", "choices", choices=get_args(Source)), script.sources),
            (
                Input("passes", "choice", choices=_PASSES),
                "both" if len(script.passes) > 1 else script.passes[0],
            ),
            (Input("trimStrings", "lines", "more"), script.trim),
            (Input("minDepth", "number", "more", most=10_000), script.min_depth or None),
            (Input("maxDepth", "number", "more", most=10_000), script.max_depth),
            (
                Input("substituteRegex", "choice", "more", get_args(Substitution), usual="none"),
                script.substitution,
            ),
            (Input("runOnEdit", "flag", "more"), script.on_edit),
        )

    def errors(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        return _of_pattern(texts)

    def warnings(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        if not texts["sources"]:
            yield "sources", Text("editor.no_sources")
        if "<script" in texts["replaceString"].lower():
            yield "replaceString", Text("editor.needs_browser")

    def written(self, changes: Mapping[str, Value]) -> Written:
        return self._scripts.edited(self.address.key, changes)


def _of_pattern(texts: Texts) -> Iterator[tuple[str, Text]]:
    """Authors use scripts without a pattern as headings."""
    script = Script("", texts["findRegex"])
    if texts.get("substituteRegex", "none") != "none":
        script = replace(script, substitution="raw")
    if script.find and not script_runner.is_valid(script):
        yield "findRegex", Text("editor.bad_pattern")


def _blank() -> Json:
    texts = {"id": str(uuid.uuid4()), "scriptName": "", "findRegex": "", "replaceString": ""}
    return texts | {"trimStrings": [], "placement": [2], "markdownOnly": True}


def _edit(fields: Json, changes: Mapping[str, Value]) -> None:
    """Puts a form's values into the file's own terms."""
    for name, value in changes.items():
        match name:
            case "name":
                fields["scriptName"] = value
            case "findRegex" | "replaceString":
                fields[name] = value or ""
            case "enabled":
                fields["disabled"] = not value
            case "sources":
                old = fields.get("placement")
                ours = {*map(str, _PLACEMENTS.values())}
                others = [n for n in old if str(n) not in ours] if isinstance(old, list) else []
                chosen = value if isinstance(value, list) else []
                fields["placement"] = [_PLACEMENTS[each] for each in chosen] + others
            case "passes":
                fields["markdownOnly"] = value in ("display", "both")
                fields["promptOnly"] = value in ("prompt", "both")
            case "substituteRegex":
                fields[name] = get_args(Substitution).index(value or "none")
            case "trimStrings":
                fields[name] = value or []
            case _:
                fields[name] = value
