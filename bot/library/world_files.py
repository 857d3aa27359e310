"""Loading WORLD.md and lore entries."""

import dataclasses
from pathlib import Path
from typing import Any, get_args

from bot.library import documents
from bot.library.entry import (
    MAX_RECURSIVE_DEPTH,
    TAVERN,
    CharacterFilter,
    Logic,
    LoreEntry,
    LoreSettings,
    Position,
    Role,
)
from bot.library.fields import Fields
from bot.library.problems import Problem
from bot.library.world import World
from bot.text.clean import one_line
from bot.text.words import parse_flag

_STYLES = ("talekeep", "tavern")


def load_world(path: Path, problems: list[Problem]) -> World:
    """The world without its entries, which are files of their own."""
    fields, core = documents.read_markdown(path, problems)
    world_id = one_line(fields.text("id") or path.parent.name, 80)
    root: Path | None = path.parent / "entries"
    if named_root := fields.text("entryRoot"):
        root = documents.inside(path.parent, fields, "entryRoot", named_root)
    name = one_line(fields.text("name", "title")) or world_id
    world = World(
        world_id, name, path, fields.text("description"), core, root, (), _settings(fields)
    )
    fields.report_unknown("spec", "tags", "language", "imported")
    return world


def _settings(fields: Fields) -> LoreSettings:
    usual = TAVERN if fields.choice("style", _STYLES, "talekeep") == "tavern" else LoreSettings()
    depth = fields.optional_number("recursiveDepth")
    chosen: dict[str, Any] = {
        "scan_depth": fields.optional_number("scanDepth"),
        "recursive_depth": depth and min(depth, MAX_RECURSIVE_DEPTH),
        "case_sensitive": fields.flag("caseSensitive"),
        "whole_words": fields.flag("wholeWords"),
        "include_names": fields.flag("includeNames"),
        "group_scoring": fields.flag("groupScoring"),
        "budget_percent": fields.optional_number("budgetPercent"),
    }
    return dataclasses.replace(usual, **{k: v for k, v in chosen.items() if v is not None})


def load_entry(path: Path, problems: list[Problem], tavern: bool = False) -> LoreEntry:
    """An imported book's entries have SillyTavern's defaults."""
    fields = documents.read_frontmatter(path, problems)
    entry_id = one_line(fields.text("id") or path.stem, 80)
    characters = fields.section("characters")

    def count(name: str, default: int = 0) -> int:
        return fields.number(name, default, least=0)

    entry = LoreEntry(
        id=entry_id,
        name=one_line(fields.text("name", "title")) or entry_id,
        file=path,
        body=documents.LazyBody(path),
        keys=fields.texts("keys", "keywords", exact=tavern) + fields.texts("aliases"),
        secondary_keys=fields.texts("secondaryKeys", exact=tavern),
        secondary_logic=fields.choice(
            "secondaryLogic", get_args(Logic), "andAny" if tavern else "alone"
        ),
        tags=fields.texts("tags"),
        parents=fields.texts("parents"),
        priority=fields.number("order", fields.number("priority", 100 if tavern else 0)),
        constant=bool(fields.flag("constant")),
        enabled=fields.flag("enabled") is not False,
        position=fields.choice(
            "position", get_args(Position), "beforeCharacter" if tavern else "auto"
        ),
        depth=count("depth", 4),
        role=fields.choice("role", get_args(Role), "system"),
        outlet=fields.text("outlet"),
        probability=count("probability", 100),
        sticky=count("sticky"),
        cooldown=count("cooldown"),
        delay=count("delay"),
        group=fields.text("group"),
        group_weight=count("groupWeight", 100),
        group_override=bool(fields.flag("groupOverride")),
        group_scoring=fields.flag("groupScoring"),
        scan_depth=fields.optional_number("scanDepth"),
        case_sensitive=fields.flag("caseSensitive"),
        whole_words=fields.flag("wholeWords"),
        exclude_recursion=bool(fields.flag("excludeRecursion")),
        prevent_recursion=bool(fields.flag("preventRecursion")),
        delay_until_recursion=int(
            parse_flag(fields.text("delayUntilRecursion")) or count("delayUntilRecursion")
        ),
        ignore_budget=bool(fields.flag("ignoreBudget")),
        triggers=fields.texts("triggers"),
        characters=CharacterFilter(
            characters.texts("names", exact=True),
            characters.texts("tags", exact=True),
            bool(characters.flag("exclude")),
        ),
        also_scan=fields.texts("alsoScan"),
        decorators=fields.texts("decorators", separated=False),
        secret=bool(fields.flag("secret")),
    )
    characters.report_unknown()
    if not entry.enabled:
        fields.report("hint", "enabled", "library.entry_disabled")
    elif not (entry.constant or entry.forced or entry.keys or entry.secondary_keys):
        fields.report("hint" if tavern else "warning", "keys", "library.entry_without_keys")
    fields.report_unknown("spec", "description")
    return entry
