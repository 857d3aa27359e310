"""The questions about where the bot plays."""

import secrets
from collections.abc import Callable

from pydantic import ValidationError

from bot.cli.setup.draft import Draft
from bot.cli.setup.questions import Questions
from bot.i18n import Text
from bot.platforms.discord.invite import application_id, invite_link
from bot.settings.official_qq import OfficialQQSettings
from bot.settings.operation import DiscordSettings, OneBotSettings
from bot.settings.values import InvalidValue
from bot.text.words import fold

_SetUp = Callable[[Questions, Draft], None]


def ask_platforms(questions: Questions, draft: Draft) -> bool:
    """Tells whether any was chosen."""
    # Scripts answer by number, so a new entry goes last.
    menu: tuple[tuple[Text | str, list[_SetUp]], ...] = (
        ("Discord", [_discord]),
        ("QQ (NapCat)", [_onebot]),
        (Text("init.both"), [_discord, _onebot]),
        (Text("init.terminal_only"), []),
        (Text("init.official_qq"), [_official_qq]),
        (Text("init.discord_and_official_qq"), [_discord, _official_qq]),
    )
    _, chosen = menu[questions.pick(Text("init.platforms"), [label for label, _ in menu])]
    for set_up in chosen:
        set_up(questions, draft)
    return bool(chosen)


def _discord(questions: Questions, draft: Draft) -> None:
    variable = DiscordSettings().token_env
    draft.settings["discord"] = {"token_env": variable}
    questions.say(Text("init.discord_steps"))
    draft.ask_secret(questions, Text("init.discord_token"), variable, needed=True)
    application = application_id(draft.secret(variable))
    application = application or questions.ask(Text("init.application_id"), "")
    link = invite_link(application if application.isdecimal() else "APPLICATION_ID")
    draft.next_steps.append(Text("init.invite", link=link))


def _onebot(_: Questions, draft: Draft) -> None:
    onebot = OneBotSettings.beside(draft.settings.get("model", {}).get("base_url", ""))
    draft.settings["onebot"] = onebot.model_dump(
        include={"host", "port", "token_env", "send_gap_seconds"}
    )
    if not draft.secret(onebot.token_env):
        draft.keep_secret(onebot.token_env, secrets.token_hex(16))
    token = draft.secret(onebot.token_env)
    draft.next_steps.append(Text("init.napcat", address=onebot.address, token=token))


def _official_qq(questions: Questions, draft: Draft) -> None:
    questions.say(Text("init.official_qq_steps"))
    settings = OfficialQQSettings(app_id=questions.ask(Text("init.app_id"), check=_app_id))
    draft.settings["official_qq"] = settings.model_dump(include={"app_id", "secret_env"})
    draft.ask_secret(questions, Text("init.app_secret"), settings.secret_env, needed=True)
    draft.next_steps.append(Text("init.official_qq_next"))


def _app_id(answer: str) -> str:
    try:
        return OfficialQQSettings(app_id=fold(answer)).app_id
    except ValidationError:
        raise InvalidValue("official_qq.bad_app_id") from None
