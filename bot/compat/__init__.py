"""Released names that have moved. Only the `bot` package itself imports this, to install it.

`moved.py` has a line for each name. The other modules here hold what no longer has a counterpart.
Nothing is loaded until a program asks for an old name.
"""

import importlib
import pkgutil
import sys
from collections.abc import Sequence
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from bot.compat.moved import MODULES, NAMES

_WITH_MOVED_NAMES = {old.partition(":")[0] for old in NAMES}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname in MODULES:
            # As a package, since the modules that were inside it may be asked for next.
            return ModuleSpec(fullname, _GoneModule(), is_package=True)
        spec = PathFinder.find_spec(fullname, path) if fullname in _WITH_MOVED_NAMES else None
        if spec and spec.origin:
            spec.loader = _RemainingModule(fullname, spec.origin)
        return spec


class _GoneModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_look_up, module.__name__)


class _RemainingModule(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_look_up, module.__name__)
        for old, new in NAMES.items():
            module_name, _, name = old.partition(":")
            if module_name == module.__name__ and "." in name:
                owner, _, member = name.partition(".")
                setattr(getattr(module, owner), member, _MovedMember(new))


class _MovedMember:
    """Stands in a class for a method or a property that is now defined elsewhere."""

    def __init__(self, new: str) -> None:
        self._new = new

    def __get__(self, instance: object, owner: type) -> Any:
        return pkgutil.resolve_name(self._new).__get__(instance, owner)


def _look_up(module: str, name: str) -> Any:
    if new := NAMES.get(f"{module}:{name}"):
        return pkgutil.resolve_name(new)
    if module in MODULES and not name.startswith("__") and f"{module}.{name}" not in MODULES:
        return getattr(importlib.import_module(MODULES[module]), name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")
