"""Taking a story out as a file."""

import asyncio
import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from bot.chat import File
from bot.i18n import Language, Text, UserError
from bot.library.catalog import Library
from bot.library.portrait import square_png
from bot.library.scripts import Script
from bot.storage.database import Database
from bot.story.media import described
from bot.transfer import as_shown, enclosures
from bot.transfer.chronicle import Chronicle, chronicle_of
from bot.transfer.enclosures import Enclosure
from bot.transfer.formats import markdown, pi, tavern

StoryFormat = Literal["html", "markdown", "jsonl", "pi"]
_SUFFIXES = {"html": "html", "markdown": "md", "jsonl": "jsonl", "pi": "pi.jsonl"}
_DEVICE = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


@dataclass(frozen=True)
class Exporter:
    database: Database
    library: Library
    language: Language
    time_zone: str
    open_minds: bool = False
    # A channel's regex scripts, by persona. Without a channel, each card's own are used.
    scripts: Mapping[str, tuple[Script, ...]] | None = None
    file_mib: int | None = None  # The most that the file may take.

    async def story(self, story_id: str, form: StoryFormat, secrets: bool) -> tuple[File, Text]:
        """The file, and what to say of it."""
        zone = ZoneInfo(self.time_zone) if self.time_zone else None
        story = await chronicle_of(self.database, story_id, secrets, zone, self.open_minds)
        files, left_out = dict[str, list[Enclosure]](), 0
        if form == "html":  # Half is left for the words, and for the last file's overshoot.
            most_mib = self.file_mib / 2 if self.file_mib else enclosures.MOST_MIB
            files, left_out = await enclosures.of(self.database, story, most_mib)
        data = await asyncio.to_thread(self._write, story, form, files)
        key = "transfer_out.story_withheld" if story.withheld else "transfer_out.story"
        news = Text(key, count=len(story.passages), withheld=story.withheld)
        news = Text("media.left_out_of_page", news=news, count=left_out) if left_out else news
        return File(f"{_stem(story.title)}.{_SUFFIXES[form]}", data), news

    def _write(
        self, story: Chronicle, form: StoryFormat, files: dict[str, list[Enclosure]]
    ) -> bytes:
        if form in ("html", "markdown"):  # The others are for programs, and keep what is stored.
            as_shown.rewrite(story, self.library, self.language, self.scripts)
        if form == "html":
            from bot.transfer.formats import page  # Jinja is slow to import.

            return page.write(story, self._portraits(story), self.language, files)
        for passage in story.passages:  # A file without the pictures has their descriptions.
            passage.takes = [replace(t, text=described(t.text, t.media)) for t in passage.takes]
        if form == "markdown":
            return markdown.write(story, self.language)
        return pi.write(story) if form == "pi" else tavern.write(story)

    def _portraits(self, story: Chronicle) -> dict[str, bytes]:
        """A portrait that is a web address is no file, and is never fetched."""
        found = {}
        for speaker in {passage.persona for passage in story.passages if passage.persona}:
            persona = self.library.persona(speaker, self.language)
            if persona and persona.avatar and (picture := square_png(Path(persona.avatar))):
                found[speaker] = picture
        return found


def fitted(file: File, most_mib: int | None) -> File:
    """Zipped, if a platform would not take it as it is."""
    if most_mib is None or len(file.data) <= most_mib * 2**20:
        return file
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(file.name, file.data)
    if packed.tell() > most_mib * 2**20:
        raise UserError("transfer_out.too_large", mib=most_mib)
    return File(f"{file.name}.zip", packed.getvalue())


def _stem(title: str) -> str:
    stem = "-".join(re.findall(r"\w+", title))[:60]
    return stem if stem and not _DEVICE.fullmatch(stem) else "story"
