"""What `talekeep recall` and `talekeep reindex` do."""

import io
import json
import signal
import sys
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager

import typer
from rich.console import Console
from rich.progress import Progress

from bot.cli.console import warn
from bot.cli.imported import imported_stories
from bot.i18n import Language, Text, UserError, render
from bot.recall.query import OPERATOR, Found, Hit, Query
from bot.recall.service import Recall, open_recall
from bot.settings.home import Home
from bot.storage import recall_sources
from bot.storage.database import open_database
from bot.text.clean import one_line
from bot.text.files import decode, whole_lines

Bar = Callable[[int, int], None]


def typed_questions(language: Language = "en") -> Iterator[str]:
    """Each as it arrives, from a keyboard, a pipe or a file as Windows saves it."""
    stream = sys.stdin.buffer
    assert isinstance(stream, io.BufferedReader)
    for decoded in map(decode, whole_lines(stream.read1)):
        warn(decoded.warnings, language)
        yield from filter(None, map(str.strip, decoded.text.splitlines()))


async def answer_all(
    home: Home,
    story_id: str | None,
    questions: Iterable[str],
    limit: int | None,
    as_json: bool,
    project: str | None = None,
) -> bool:
    """Tells whether any question was refused. The others are answered all the same.

    Without a story, it searches the imported logs together: all of them, or one project's.
    """
    if story_id and project:
        raise UserError("transfer.story_or_project")
    language, failed = home.settings.language, False
    # The event loop's own handler could not interrupt the wait for a question.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    async with _opened(home) as recall:
        database = (await recall.engine()).database
        chosen = [story_id] if story_id else await imported_stories(database, project)
        with _bars(language) as bars:
            for each in chosen:
                await recall.build(each, *bars, alone=not story_id)
        for question in questions:
            asked = Query(
                chosen[0],
                OPERATOR,
                question,
                limit=limit or home.settings.recall.limit,
                scope=None if story_id else "story",
                also=tuple(chosen[1:]),
            )
            try:
                found = await recall.search(asked, wait=None)
            except UserError as error:
                found, failed = Found(notes=[error.text]), True
            if as_json:
                typer.echo(_as_json(recall, question, found, language))
            else:
                typer.echo(render(_as_lines(recall, question, found), language))
                warn(found.notes, language)
    return failed


async def rebuild(home: Home, story_id: str | None) -> None:
    language = home.settings.language
    async with _opened(home) as recall:
        engine = await recall.engine()
        chosen = [story_id] if story_id else await engine.database.run(recall_sources.story_ids)
        for number, each in enumerate(chosen, 1):
            await recall.drop(each)
            with _bars(language) as bars:
                await recall.build(each, *bars, alone=True)
            if engine.meanings and each in engine.meanings.failures:
                raise engine.meanings.failures[each]
            totals = await engine.totals(Query(each, OPERATOR, scope="story"))
            done = Text(
                "recall.rebuilt", number=number, of=len(chosen), id=each, **totals.documents
            )
            typer.echo(done.render(language))
        if not chosen:
            typer.echo(Text("recall.no_stories").render(language))


@asynccontextmanager
async def _opened(home: Home) -> AsyncIterator[Recall]:
    async with (
        open_database(home.settings.database, home.folder) as database,
        open_recall(home.settings, database, home.secret, home.folder) as recall,
    ):
        yield recall


@contextmanager
def _bars(language: Language) -> Iterator[tuple[Bar, Bar]]:
    """For indexing and for embedding. Each appears when it has work."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:

        def bar(title: Text) -> Bar:
            task = progress.add_task(title.render(language), visible=False)
            return lambda done, of: progress.update(task, completed=done, total=of, visible=True)

        yield bar(Text("recall.indexing")), bar(Text("recall.embedding"))


def _as_json(recall: Recall, question: str, found: Found, language: Language) -> str:
    def fields(hit: Hit) -> dict[str, object]:
        document = hit.document
        shown = {"index": hit.index, "speaker": document.speaker, "text": document.text}
        return shown | {"kind": document.kind, "story": hit.source.id, "date": hit.day(recall.zone)}

    more = {
        "related": [fields(hit) for hit in found.related],
        "duplicatesRemoved": found.duplicates,
        "dropped": [fields(hit) | {"score": score} for hit, score in found.dropped],
        "warnings": [note.render(language) for note in found.notes],
    }
    answer = {"question": question, "hits": [fields(hit) for hit in found.hits]}
    line = json.dumps(answer | {k: v for k, v in more.items() if v}, ensure_ascii=False)
    # Some readers take these for the end of a line.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def _as_lines(recall: Recall, question: str, found: Found) -> list[object]:
    lines: list[object] = [f"? {one_line(question)}"]
    for stage, hits in (("all", found.hits), ("related", found.related)):
        lines += [Text(f"recall.stage_{stage}")] if hits else []
        for hit in hits:
            line = Text(
                "recall.line",
                who=one_line(hit.document.speaker) or Text(f"recall.{hit.document.kind}"),
                day=hit.day(recall.zone),
                where=f" · {hit.source.id}:{hit.index}",
                text=one_line(hit.document.text, len(hit.document.text) + 1),
                link="",
            )
            lines.append(line)
    lines += [] if found.hits or found.related else [Text("recall.nothing")]
    lines += [Text("recall.duplicates", count=found.duplicates)] if found.duplicates else []
    return lines + (
        [Text("recall.some_dropped", count=len(found.dropped))] if found.dropped else []
    )
