"""Subcommands that search and index."""

import asyncio
from typing import Annotated

import typer

from bot.app.logs import start_logging
from bot.cli.console import opened_home

app = typer.Typer()


@app.command()
def recall(
    story: Annotated[str, typer.Option(metavar="ID")],
    question: Annotated[list[str] | None, typer.Argument(metavar="[QUESTION]")] = None,
    limit: Annotated[int | None, typer.Option(min=1, max=1000, metavar="N")] = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Search a story; with no question, read one per line. / 搜索故事；不给问题则逐行读入。"""
    from bot.cli import searching

    with opened_home() as home:
        start_logging(home.secrets())
        questions = (
            [" ".join(question)] if question else searching.typed_questions(home.settings.language)
        )
        failed = asyncio.run(searching.answer_all(home, story, questions, limit, as_json))
    raise typer.Exit(int(failed))


@app.command()
def reindex(story: Annotated[str | None, typer.Option(metavar="ID")] = None) -> None:
    """Rebuild the search index of one story, or of all. / 重建某个或全部故事的搜索索引。"""
    from bot.cli import searching

    with opened_home() as home:
        start_logging(home.secrets())
        asyncio.run(searching.rebuild(home, story))
