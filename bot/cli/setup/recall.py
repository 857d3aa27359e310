"""The question of how a simulation's subjects search their past."""

from bot.cli.setup.draft import Draft
from bot.cli.setup.model import MODEL_KEY
from bot.cli.setup.questions import Questions
from bot.i18n import Text
from bot.llm.encoders import is_installed
from bot.settings.simulation import SimulationSettings
from bot.settings.values import InvalidValue, web_address

_EMBEDDING_KEY = "EMBEDDING_API_KEY"


def ask_recall(questions: Questions, draft: Draft) -> None:
    """The default needs no download and no account, so a simulation can start at once."""
    menu = (("keywords", _keywords), ("local", _local), ("endpoint", _endpoint))
    labels = [Text(f"init.recall_{name}") for name, _ in menu]
    _, set_up = menu[questions.pick(Text("init.recall"), labels)]
    set_up(questions, draft)


def _keywords(_: Questions, draft: Draft) -> None:
    draft.settings["simulation"] = {"recall": "keywords"}


def _local(_: Questions, draft: Draft) -> None:
    draft.settings["embedding"] = {"name": SimulationSettings().local_embedding}
    if not is_installed():
        draft.next_steps.append(Text("init.step", text=Text("recall_setup.needs_local_extra")))


def _endpoint(questions: Questions, draft: Draft) -> None:
    model = draft.settings["model"]
    address = questions.ask(Text("init.base_url"), model["base_url"], web_address)
    name = questions.ask(Text("init.embedding_name"), check=_name)
    embedding = draft.settings["embedding"] = {"base_url": address, "name": name}
    if address == model["base_url"]:
        if "api_key_env" in model:
            embedding["api_key_env"] = MODEL_KEY
    elif draft.ask_secret(questions, Text("init.optional_key"), _EMBEDDING_KEY, needed=False):
        embedding["api_key_env"] = _EMBEDDING_KEY


def _name(answer: str) -> str:
    if not answer:
        raise InvalidValue("init.needs_name")
    return answer
