"""Regex scripts as the library's files, what to say of them, and taking them out again."""

import time
from collections.abc import Iterable, Iterator
from itertools import takewhile

from bot.i18n import Text, UserError
from bot.library import documents, script_sets
from bot.library.script_runner import is_valid
from bot.library.script_sets import DATA_FILE, MAIN_FILE, ScriptSet
from bot.library.scripts import MAX_NAME, MAX_SCRIPTS, count_scripts, is_scripts, read_scripts
from bot.library.template_syntax import has_template
from bot.text.clean import one_line
from bot.transfer.cards.containers import Json, json_bytes

_MOST_NAMED = 5
_SECONDS_TO_CHECK = 5


def scripts_in(data: Json) -> object | None:
    """Gives a file's script or list of scripts, as it was written. None is any other file."""
    return next(filter(is_scripts, (data, data.get("entries"))), None)


class ImportedScripts:
    def __init__(self, data: object, file_stem: str) -> None:
        if count_scripts(data) > MAX_SCRIPTS:
            raise UserError("scripts.too_many", most=MAX_SCRIPTS)
        self._content = json_bytes(data, indent=1)
        if len(self._content) > script_sets.MAX_MIB * 2**20:
            raise UserError("file.too_large", mib=script_sets.MAX_MIB)
        named = data.get("scriptName") if isinstance(data, dict) else None
        self.name = one_line(named if named and isinstance(named, str) else file_stem, MAX_NAME)
        self.warnings = list(remarks(data))

    def files(self, folder: str, digest: str) -> dict[str, bytes]:
        head = documents.markdown({"name": self.name, "imported": digest}, "")
        return {f"{folder}/{MAIN_FILE}": head, f"{folder}/{DATA_FILE}": self._content}


def remarks(data: object) -> Iterator[Text]:
    """Names the scripts that will not do here what they do in a browser."""
    scripts = [script for script in read_scripts(data) if script.enabled and script.find]
    deadline = time.thread_time() + _SECONDS_TO_CHECK
    checked = takewhile(lambda _: time.thread_time() < deadline, scripts)
    for key, names in (
        ("invalid", [each.name for each in checked if not is_valid(each)]),
        ("unplaced", [each.name for each in scripts if not each.sources]),
        ("pages", [each.name for each in scripts if "<script" in each.replace.lower()]),
        ("templates", [each.name for each in scripts if has_template(each.replace)]),
    ):
        if names:
            yield Text(f"scripts.{key}", count=len(names), names=tuple(names[:_MOST_NAMED]))
    if count_scripts(data) > MAX_SCRIPTS:
        yield Text("scripts.past_the_limit", most=MAX_SCRIPTS)


def with_sets(card: Json, sets: Iterable[ScriptSet]) -> Json:
    """Gives a card's `data` with the sets that it names among its own scripts."""
    if not (added := [script for each in sets for script in _listed(data_of(each))]):
        return card
    own = _listed(card["extensions"].get("regex_scripts") or [])
    return card | {"extensions": card["extensions"] | {"regex_scripts": own + added}}


def data_of(scripts: ScriptSet) -> object:
    return script_sets.read_data(scripts.file)


def _listed(data: object) -> list[object]:
    return data if isinstance(data, list) else [data]
