"""Starting, stopping and restarting play."""

import asyncio
from datetime import UTC, datetime
from typing import Annotated

from bot.commands.cast import player_name
from bot.commands.command import Answer, Arguments, Context, Suggest, Who, command
from bot.commands.library import persona_choices
from bot.i18n import Text
from bot.library.persona import Persona
from bot.play import casting
from bot.play.prompting.placeholders import macros_for
from bot.play.prompting.system_prompt import CardTooLarge, system_prompt
from bot.play.table import Table
from bot.text.clean import one_line


class Lead(Arguments):
    persona: Annotated[str, Suggest(persona_choices)] = ""


class Title(Arguments):
    title: str = ""


@command("use", "使用", Who.MODERATOR, shorthands=("开始",))
async def use(context: Context, arguments: Lead) -> Answer:
    table = context.table
    if arguments.persona:
        persona = await asyncio.to_thread(context.library.find, arguments.persona, context.language)
    else:
        persona = _first_in_cast(context.table) or casting.usual_lead(
            table.services, context.language
        )
    is_new = await casting.use(table, persona, player_name(context))
    news = Text("command.joined" if is_new else "command.resumed", name=persona.name)
    count = len(persona.greetings) if is_new else 0
    more = [Text("tavern.greetings", count=count)] if count > 1 else []
    return Answer([news, *_advice(table), *more])


@command("off", "关闭", Who.MODERATOR)
async def off(context: Context, _: Arguments) -> Answer:
    table = context.table
    if not table.playing:
        return Answer(Text("command.already_off"))
    await table.set_active(False)
    return Answer(Text("command.off", id=table.scene().persona.id))


@command("story new", "故事 新建", Who.MODERATOR, shorthands=("重置",))
async def new(context: Context, arguments: Title) -> Answer:
    lead = await casting.start_over(
        context.table, one_line(arguments.title, 100), player_name(context)
    )
    return Answer(Text("command.new_story", name=lead.name) if lead else Text("command.new_empty"))


def _first_in_cast(table: Table) -> Persona | None:
    seats = table.story.view.cast.seats if table.story else ()
    return next((table.library.persona(persona, table.language) for persona in seats), None)


def _advice(table: Table) -> list[Text]:
    scene = table.scene()
    try:
        system_prompt(scene, macros_for(scene, datetime.now(UTC)))
    except CardTooLarge as error:
        return [error.text]
    if table.place.private or scene.options.answer_all:
        return []
    return [Text("command.how_to_call", names=(scene.persona.name, *scene.persona.nicknames[:5]))]
