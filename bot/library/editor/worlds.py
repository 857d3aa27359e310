"""A world's core and settings as a form."""

from collections.abc import Iterator, Mapping

from pydantic.alias_generators import to_snake

from bot.i18n import Text
from bot.library import creating, editing, world_settings
from bot.library.catalog import Library
from bot.library.editor.cards import NAME
from bot.library.editor.forms import Address, Editable, Texts, Written
from bot.library.editor.inputs import Input, Value, as_text
from bot.library.entry import TAVERN, LoreSettings
from bot.library.persona import Budgets
from bot.library.world import World
from bot.text import tokens

_CORE = Input("core", "prose", is_counted=True)


class NewWorld(Editable):
    def __init__(self, library: Library) -> None:
        self._library = library
        super().__init__(Address("world"), "", (NAME, ""), (_CORE, ""))

    def written(self, changes: Mapping[str, Value]) -> Written:
        name, core = str(changes["name"]), str(changes.get("core") or "")
        key, files = creating.world(self._library, name, core)
        return Written(Address("world", key), files)


class WorldHead(Editable):
    def __init__(self, library: Library, world: World) -> None:
        self._library, self._world = library, world
        super().__init__(
            Address("world", world.id),
            world.name,
            (NAME, world.name),
            (Input("description", "prose"), world.description),
            (_CORE, world.core),
            *(
                (_input(world, each), each.value_in(world))
                for each in world_settings.of_world(world)
            ),
        )

    def warnings(self, texts: Texts) -> Iterator[tuple[str, Text]]:
        if tokens.estimate(texts["core"]) > Budgets.world_core:
            yield "core", Text("editor.core_cut", budget=Budgets.world_core)

    def written(self, changes: Mapping[str, Value]) -> Written:
        return Written(self.address, editing.edit_world(self._library, self._world, changes))


def _input(world: World, setting: world_settings.Setting) -> Input:
    if not (numbers := setting.numbers):
        return Input(setting.field, "flag", "matching")
    usual = getattr(TAVERN if world.settings.tavern else LoreSettings(), to_snake(setting.field))
    least, most, shown = numbers[0], numbers[-1], as_text(usual, "number")
    return Input(setting.field, "number", "matching", least=least, most=most, usual=shown)
