"""Subcommands that search and index."""

import asyncio
from typing import Annotated

import typer

from bot.app.logs import start_logging
from bot.cli.console import opened_home

app = typer.Typer()


@app.command()
def recall(
    story: Annotated[str | None, typer.Option(metavar="ID")] = None,
    question: Annotated[list[str] | None, typer.Argument(metavar="[QUESTION]")] = None,
    limit: Annotated[int | None, typer.Option(min=1, max=1000, metavar="N")] = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
    project: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Only logs recorded there. / 只搜索该项目的日志。"),
    ] = None,
) -> None:
    """Search a story, or every imported log. / 搜索某个故事，或全部已导入的记录。

    With no question, it reads one per line. / 不给问题则逐行读入。
    """
    from bot.cli import searching

    with opened_home() as home:
        start_logging(home.secrets())
        questions = (
            [" ".join(question)] if question else searching.typed_questions(home.settings.language)
        )
        failed = asyncio.run(searching.answer_all(home, story, questions, limit, as_json, project))
    raise typer.Exit(int(failed))


@app.command()
def reindex(story: Annotated[str | None, typer.Option(metavar="ID")] = None) -> None:
    """Rebuild the search index of one story, or of all. / 重建某个或全部故事的搜索索引。"""
    from bot.cli import searching

    with opened_home() as home:
        start_logging(home.secrets())
        asyncio.run(searching.rebuild(home, story))
