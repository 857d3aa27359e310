"""The registries that a home's prompts and replies are made with. Plugins add to the built-ins."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.library.macros import BUILT_IN as _MACROS
from bot.library.macros import Function
from bot.prompt import dice, recollection, skills
from bot.prompt.filters import BUILT_IN as _FILTERS
from bot.prompt.filters import Filters
from bot.prompt.sections import BUILT_IN as _SECTIONS
from bot.prompt.sections import Section
from bot.prompt.tools import ToolSource

_TOOLS = (
    ToolSource("skills", lambda context: skills.lookups(context.scene, context.loaded_skills)),
    ToolSource("recall", recollection.tools),
    ToolSource("dice", dice.tools),
)


@dataclass
class Extensions:
    tools: tuple[ToolSource, ...] = _TOOLS
    filters: Filters = _FILTERS
    sections: tuple[Section, ...] = _SECTIONS
    macros: Mapping[str, Function] = field(default_factory=lambda: _MACROS)
