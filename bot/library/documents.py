"""Opening the library's files: YAML, and Markdown with frontmatter."""

import contextlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from bot.library.fields import Fields
from bot.library.problems import Problem
from bot.text.clean import one_line
from bot.text.files import MAX_FILE_BYTES, UnreadableFile, decode, read_text
from bot.text.yaml_tree import parse_mapping

_OPENING = re.compile(r"\s*---+[^\S\n]*(?:\n|\Z)")
_CLOSING = re.compile(r"^---+[^\S\n]*$", re.MULTILINE)
_FIELD_LINES = re.compile(r"\A\s*---.*\n(?:(?:[A-Za-z_]+:|[ -]).*\n)*")
_FENCE_LINE = re.compile(rb"(?:\xef\xbb\xbf)?---+\s*")
_FENCE = re.compile(r"`{3,}\w*\s*")
_LATE_FRONTMATTER = re.compile(r"\A(?:.*\n){1,5}?---\n[A-Za-z_]+:")


def read_plain(path: Path, problems: list[Problem]) -> str:
    decoded = read_text(path)
    problems += [Problem("warning", path, 1, text) for text in decoded.warnings]
    return decoded.text


def read_yaml(path: Path, problems: list[Problem]) -> Fields:
    return Fields(parse_mapping(read_plain(path, problems)), path, problems)


def read_markdown(path: Path, problems: list[Problem]) -> tuple[Fields, str]:
    return _parse(read_plain(path, problems), path, problems)


def read_frontmatter(path: Path, problems: list[Problem]) -> Fields:
    """Stops at the closing `---`. A file whose head is not plain UTF-8 is read whole."""
    with contextlib.suppress(OSError, UnreadableFile):  # Reading it whole will name the cause.
        if (head := _head(path)) and not (decoded := decode(head)).guessed_encoding:
            return _parse(decoded.text, path, problems)[0]
    return read_markdown(path, problems)[0]


def _head(path: Path) -> bytes:
    """Gives the file up to its second fence, or nothing if it does not start with two."""
    with path.open("rb") as file:
        if not _FENCE_LINE.fullmatch(head := file.readline(MAX_FILE_BYTES)):
            return b""
        lines = bytearray(head)
        while len(lines) < MAX_FILE_BYTES and (line := file.readline(MAX_FILE_BYTES)):
            lines += line
            if _FENCE_LINE.fullmatch(line):
                return bytes(lines)
    return b""


def read_fields(path: Path) -> Fields:
    """The fields of either kind of file, for a caller that does not report its problems."""
    return (read_frontmatter if path.suffix.lower() == ".md" else read_yaml)(path, [])


def read_source(path: Path) -> tuple[dict[str, object], str]:
    """A file's fields as plain values, and its body, to be written out again."""
    return parse_source(read_text(path).text, path.suffix.lower() == ".md")


def parse_source(text: str, is_markdown: bool = True) -> tuple[dict[str, object], str]:
    frontmatter, _, body = _divide(text) if is_markdown else (text, 1, "")
    return {name: node.plain() for name, node in parse_mapping(frontmatter).items()}, body


def frontmatter_of(text: str) -> str:
    return _divide(text)[0]


def markdown(fields: Mapping[str, object], body: str) -> bytes:
    """A file that `read_markdown` reads back. Fields that are None are left out."""
    present = {name: value for name, value in fields.items() if value is not None}
    dumped = "".join(
        yaml.dump(
            {name: value},
            Dumper=yaml.CSafeDumper,
            allow_unicode=True,
            default_flow_style=None if isinstance(value, list | dict) else False,
            sort_keys=False,
            width=100,
        )
        for name, value in present.items()
    )
    return f"---\n{dumped}---\n{body}\n".encode()


def read_body(path: Path) -> str:
    """Also from a file whose frontmatter an edit has broken, while its last good one is in use."""
    text = read_text(path).text
    try:
        return _divide(text)[2]
    except UnreadableFile:
        return _FIELD_LINES.sub("", text, 1).strip()


class LazyBody:
    """Read on first use and then kept, so that it outlasts a later broken edit."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._text: str | None = None

    def __call__(self) -> str:
        if self._text is None:
            with contextlib.suppress(UnreadableFile):  # The scan and `validate` report it.
                self._text = read_body(self._path)
        return self._text or ""


def line_of(path: Path, field: str) -> int:
    """For problems that show only between files, after each has been read and closed."""
    try:
        return read_fields(path).line_of(field)
    except UnreadableFile:
        return 1


def line_with(path: Path, words: str) -> int:
    """The first line of a file that holds these words."""
    text = read_text(path).text
    return text.count("\n", 0, max(text.find(words), 0)) + 1


def unfenced(text: str) -> str:
    """Takes off a code fence around the whole text, and keeps the numbers of its lines."""
    opening, _, rest = text.strip().partition("\n")
    inner, _, closing = rest.rpartition("\n")
    if not (_FENCE.fullmatch(opening) and _FENCE.fullmatch(closing)):
        return text
    return text[: text.index(opening)] + "\n" + inner


def inside(folder: Path, fields: Fields, field: str, name: str) -> Path | None:
    """The file or folder that a field names, if it exists within `folder`."""
    path = folder / name.replace("\\", "/")
    try:
        if not path.resolve().is_relative_to(folder.resolve()):
            fields.report("warning", field, "library.outside_folder", value=one_line(name))
            return None
        if path.exists():
            return path
    except (OSError, RuntimeError):  # An impossible name, or a loop of links.
        pass
    fields.report("warning", field, "library.missing_file", value=one_line(name))
    return None


def children(folder: Path) -> list[Path]:
    """In a fixed order, without hidden, draft (`_`) or editors' files."""
    return [folder / child.name for child in _listed(folder)]


def files_below(folder: Path, *suffixes: str) -> list[Path]:
    """Links are not followed, so nothing outside the folder is read."""
    found = []
    for child in _listed(folder):
        if child.is_dir(follow_symlinks=False):
            found += files_below(folder / child.name, *suffixes)
        elif child.name.lower().endswith(suffixes) and not child.is_symlink():
            found.append(folder / child.name)
    return found


def _listed(folder: Path) -> list[os.DirEntry[str]]:
    """Each knows what kind of file it is, which spares a large book two calls for every entry."""
    try:
        with os.scandir(folder) as listing:
            found = sorted(listing, key=lambda child: child.name)
    except OSError:
        return []
    return [each for each in found if each.name[0] not in "._~#" and each.name != "node_modules"]


def _parse(text: str, path: Path, problems: list[Problem]) -> tuple[Fields, str]:
    frontmatter, first_line, body = _divide(text)
    if not frontmatter and (late := _LATE_FRONTMATTER.match(body)):
        raise UnreadableFile("file.late_frontmatter", late[0].count("\n"))
    return Fields(parse_mapping(frontmatter, first_line), path, problems), body


def _divide(text: str) -> tuple[str, int, str]:
    """The frontmatter, the line it starts on, and the body."""
    if _OPENING.match(inner := unfenced(text)):
        text = inner
    if not (opening := _OPENING.match(text)):
        return "", 1, text.strip()
    line = text.count("\n", 0, opening.end())
    if not (closing := _CLOSING.search(text, opening.end())):
        raise UnreadableFile("file.unclosed_frontmatter", max(line, 1))
    return text[opening.end() : closing.start()], line + 1, text[closing.end() :].strip()
