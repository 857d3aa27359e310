"""Choosing the default model, with its provider's help, as `talekeep init` does."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from bot.api.configuration import Configuration
from bot.i18n import Language, Text, UserError
from bot.llm import listing, menu
from bot.llm.listing import ListedModel
from bot.llm.menu import Preset
from bot.llm.model import ModelError
from bot.settings.configuration import KeyPath
from bot.settings.editing import Edits, Unsaved, check_key
from bot.settings.forms import Forms
from bot.settings.models import ModelSettings
from bot.settings.network import proxy_address
from bot.settings.operation import FIRST_BACKUPS
from bot.settings.values import InvalidValue, web_address
from bot.text.clean import one_line
from bot.text.yaml_tree import Node

__all__ = ["ModelChoice", "Offer", "menu"]

_KEY = ("model", "api_key_env")


@dataclass(frozen=True)
class Offer:
    """Is what a provider has said. Nothing is saved until one of its models is chosen."""

    preset: Preset
    address: str
    proxy: str
    _key: str = field(repr=False)
    keeps_key: bool = False  # It is the saved one, at the address that it was saved for.
    listed: list[ListedModel] = field(default_factory=list)
    trouble: Text | None = None  # Why there is no list.

    def settings(self, name: str = "…") -> ModelSettings:
        return ModelSettings(base_url=self.address, name=name, proxy=self.proxy or None)


@dataclass(frozen=True)
class ModelChoice:
    _configuration: Configuration

    async def ask(self, preset: Preset, address: str = "", key: str = "", proxy: str = "") -> Offer:
        """Raises `Unsaved` for a bad `address`, `key` or `proxy`, and for a key that is refused."""
        with _about("address"):
            address = web_address(address.strip() or preset.base_url)
        with _about("proxy"):
            proxy = proxy.strip() and proxy_address(proxy)
        check_key(("key",), key := key.strip())
        saved = "" if key or proxy else await self._saved_key(address)
        if preset.key == "needed" and not (key or saved):
            raise Unsaved({"key": Text("configuration.needs_key")})
        offer = Offer(preset, address, proxy, key or saved, keeps_key=bool(saved))
        try:
            listed = await listing.list_models(offer.settings(), offer._key)
        except ModelError as error:
            if error.kind == "key":
                raise Unsaved({"key": menu.why_no_list(error)}) from None
            return replace(offer, trouble=menu.why_no_list(error))
        return replace(offer, listed=[m for m in listed if not saved or saved not in m.name])

    async def choose(
        self, offer: Offer, name: str, language: Language, context: str = "", api: str = ""
    ) -> None:
        """Without `context`, the provider is asked. `api` counts only for a relay's Claude."""
        if not (name := one_line(name)):
            raise Unsaved({"model.name": Text("init.needs_name")})
        settings = offer.settings(name)
        price = next((each.price for each in offer.listed if each.answers_to(name)), None)
        if not context.strip():
            stated = await listing.context_of(settings, offer._key, offer.listed)
            tokens = stated.tokens if stated else offer.preset.usual_context
            context = str(min(tokens, menu.LARGEST_UNASKED_CONTEXT))
        values: dict[KeyPath, object] = {
            ("model", "base_url"): offer.address,
            ("model", "name"): name,
            ("model", "context_tokens"): context.strip(),
            ("model", "api"): (api or None) if menu.is_relayed_claude(settings) else None,
            ("model", "price"): price and price.model_dump(exclude_none=True),
        }
        values |= {("proxy",): offer.proxy} if offer.proxy else {}
        values |= {} if offer._key else {_KEY: None}
        keys: dict[KeyPath, str] = {_KEY: offer._key} if offer._key and not offer.keeps_key else {}

        def edits(forms: Forms) -> Edits:
            now = {field.path: field.value for field in forms.at(("model",)).fields}
            is_same = (now["model", "base_url"], now["model", "name"]) == (offer.address, name)
            if is_same and not price:  # One that the operator has written still holds.
                del values["model", "price"]
            first: dict[KeyPath, object] = (
                {("simulation", "recall"): "keywords"} if not forms.nodes else {}
            )
            return Edits(_nodes(_of_new_home(forms, language) | values | first), keys)

        await self._configuration.change(edits)

    async def choose_embedded(self, language: Language) -> None:
        gone = ("base_url", "name", "api_key_env", "context_tokens", "api", "price")
        values: dict[KeyPath, object] = dict.fromkeys(("model", name) for name in gone)
        await self._configuration.change(
            lambda forms: Edits(_nodes(_of_new_home(forms, language) | values))
        )

    async def _saved_key(self, address: str) -> str:
        with contextlib.suppress(UserError):
            home = await self._configuration.saved()
            model = home.settings.model
            if model.base_url == address and model.api_key_env and not model.proxy:
                return home.secret(model.api_key_env)
        return ""


@contextlib.contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except InvalidValue as error:
        raise Unsaved({name: error.text}) from None


def _of_new_home(forms: Forms, language: Language) -> dict[KeyPath, object]:
    """The panel is turned on, so that `talekeep run` serves it too."""
    if forms.nodes:
        return {}
    return {("language",): language, ("backup",): FIRST_BACKUPS, ("panel",): {}}


def _nodes(values: Mapping[KeyPath, object]) -> dict[KeyPath, Node | None]:
    def node(value: object) -> Node:
        if isinstance(value, dict):
            return Node({key: node(item) for key, item in value.items()}, 0)
        return Node(str(value), 0)

    return {path: None if value is None else node(value) for path, value in values.items()}
