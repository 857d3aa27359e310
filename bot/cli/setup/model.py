"""The questions about the model, answered by its provider where that can be done."""

import asyncio
from typing import Any

from bot import web_proxy
from bot.cli.setup.draft import Draft
from bot.cli.setup.questions import Questions, amount, numbered
from bot.i18n import Text
from bot.llm import listing, menu
from bot.llm.listing import Context, ListedModel
from bot.llm.menu import CRAMPED_CONTEXT, LARGEST_UNASKED_CONTEXT, Preset
from bot.llm.model import ModelError
from bot.llm.providers import is_local
from bot.settings.models import ModelSettings
from bot.settings.network import proxy_address
from bot.settings.values import InvalidValue, web_address
from bot.text.clean import one_line
from bot.text.words import fold

MODEL_KEY = "MODEL_API_KEY"
_MOST_SHOWN = 20
_CONTEXT_RANGE = (512, 10_000_000)


class ModelQuestions:
    def __init__(self, questions: Questions, draft: Draft, preset: Preset) -> None:
        self._questions, self._draft, self._preset = questions, draft, preset
        self._model: dict[str, Any] = draft.settings.setdefault("model", {})
        self._listed: list[ListedModel] = []
        self._shown: list[str] = []
        self._searched = ""
        # A script that names a hosted provider has no use for its list, and may run offline.
        self._may_connect = questions.at_terminal or preset.key != "needed"

    def ask_which(self) -> None:
        """A list needs the key, so a terminal is asked for it first. A pipe gives it last."""
        self._ask_address()
        if self._questions.at_terminal:
            self._ask_key(self._preset.key)
            while (error := self._fetch_list()) and self._put_right(error):
                pass
            self._ask_name()
            self.ask_api("anthropic")
        else:
            self._fetch_list()
            self._ask_name()
            self._ask_key(self._preset.key)
            if not self._listed and self._key:
                self._fetch_list()
        chosen = next((each for each in self._listed if each.answers_to(self._model["name"])), None)
        if chosen and chosen.price:
            self._model["price"] = chosen.price.model_dump(exclude_none=True)
        elif self._listed and not chosen:
            self._questions.say(Text("init.not_listed", name=one_line(self._model["name"])))

    def ask_context(self) -> None:
        stated = self._stated_context()
        if stated and stated.tokens <= LARGEST_UNASKED_CONTEXT:
            tokens = stated.tokens
            self._questions.say(["", Text("init.context_stated", tokens=f"{tokens:,}")])
        else:
            least, most = _CONTEXT_RANGE[0], stated.tokens if stated else _CONTEXT_RANGE[1]
            about = Text(f"init.context_{'long' if stated else 'unknown'}", tokens=f"{most:,}")
            default = LARGEST_UNASKED_CONTEXT if stated else self._preset.usual_context
            self._questions.say(["", about])
            tokens = int(
                self._questions.ask(
                    Text("init.context"), str(default), lambda n: str(int(amount(n, least, most)))
                )
            )
        self._model["context_tokens"] = tokens
        if tokens < CRAMPED_CONTEXT:
            fix = Text(f"doctor.raise_context_{stated.server if stated else 'other'}")
            self._draft.next_steps.append(Text("init.cramped", tokens=f"{tokens:,}", fix=fix))

    def ask_api(self, default: str) -> None:
        """Is asked only of a relay's Claude, whose prompts are cached on one of the two APIs."""
        if not menu.is_relayed_claude(self._settings):
            return
        self._questions.say(["", Text("init.about_api")])
        if self._questions.ask(Text("init.api"), default, _api_meant) == "anthropic":
            self._model["api"] = "anthropic"
        else:
            self._draft.next_steps.append(Text("init.uncached"))

    def _ask_address(self) -> None:
        address = self._preset.base_url
        if not address or (self._preset.key == "none" and self._questions.at_terminal):
            address = self._questions.ask(Text("init.base_url"), address or None, web_address)
        self._model["base_url"] = address

    def _ask_key(self, need: str) -> None:
        question = Text("init.api_key" if need == "needed" else "init.optional_key")
        if need != "none" and self._draft.ask_secret(
            self._questions, question, MODEL_KEY, needed=need == "needed"
        ):
            self._model["api_key_env"] = MODEL_KEY

    @property
    def _key(self) -> str:
        """Is empty for one that no header can carry, which `doctor` then names."""
        key = self._draft.secret(MODEL_KEY) if "api_key_env" in self._model else ""
        return key if key.isascii() and key.isprintable() else ""

    @property
    def _settings(self) -> ModelSettings:
        name, api = self._model.get("name") or "…", self._model.get("api")
        return ModelSettings(base_url=self._model["base_url"], name=name, api=api)

    def _fetch_list(self) -> ModelError | None:
        try:
            if self._may_connect:
                self._listed = asyncio.run(listing.list_models(self._settings, self._key))
        except ModelError as error:
            return error
        return None

    def _stated_context(self) -> Context | None:
        if not self._may_connect:
            return None
        return asyncio.run(listing.context_of(self._settings, self._key, self._listed))

    def _put_right(self, error: ModelError) -> bool:
        """Says why there is no list, and tells whether an answer has made it worth asking again."""
        questions, draft = self._questions, self._draft
        questions.say(menu.why_no_list(error))
        if error.kind == "key" and not draft.is_in_env_file(MODEL_KEY):
            refused = self._key
            if key := questions.ask(Text("init.another_key"), "", hidden=True):
                draft.keep_secret(MODEL_KEY, key)
                self._model["api_key_env"] = MODEL_KEY
            return self._key != refused
        if menu.is_out_of_reach(error) and not is_local(self._model["base_url"]):
            proxy = questions.ask(Text("init.proxy"), "", lambda text: text and proxy_address(text))
            if proxy:
                draft.settings["proxy"] = proxy
                web_proxy.use(proxy)
            return bool(proxy)
        return False

    def _ask_name(self) -> None:
        names, suggested = [m.name for m in self._listed if m.chats], self._preset.suggested_model
        if not suggested or self._questions.at_terminal:
            suggested = self._preset.suggestion(self._listed)
        if names:
            self._show(sorted(names, key=lambda name: name != suggested))
        question = Text("init.model_choice" if names else "init.model_name")
        self._model["name"] = self._questions.ask(question, suggested or None, self._name_meant)

    def _name_meant(self, answer: str) -> str:
        """At a terminal a part of a name searches the list. Typed twice, it stands as it is."""
        if not answer:
            raise InvalidValue("init.needs_name")
        if any(each.answers_to(answer) for each in self._listed):
            return answer
        if self._shown and answer.isdecimal():
            if len(answer) > 3 or not 1 <= int(answer) <= len(self._shown):
                raise InvalidValue("init.pick_a_number", most=len(self._shown))
            return self._shown[int(answer) - 1]
        found = [each.name for each in self._listed if fold(answer) in fold(each.name)]
        if not (found and self._questions.at_terminal) or answer == self._searched:
            return answer
        self._searched = answer
        self._show(found)
        raise InvalidValue("init.pick_or_repeat", name=one_line(answer))

    def _show(self, names: list[str]) -> None:
        self._shown = names[:_MOST_SHOWN]
        self._questions.say(["", Text("init.models"), *numbered(self._shown)])
        if more := len(names) - len(self._shown):
            self._questions.say(Text("init.more_models", count=more))


def _api_meant(answer: str) -> str:
    if fold(answer) not in ("anthropic", "openai"):
        raise InvalidValue("init.needs_api")
    return fold(answer)
