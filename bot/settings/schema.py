"""What the settings' models say of themselves, for the reference and for the panel's forms.

A key is described by the docstring under its field.
"""

import ast
import inspect
from functools import cache
from itertools import pairwise
from types import NoneType, UnionType
from typing import Annotated, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo


def fields_of(section: type[BaseModel]) -> list[tuple[str, FieldInfo]]:
    """A class's own come before those that it inherits."""
    names = [name for owner in section.__mro__ for name in inspect.get_annotations(owner)]
    fields = section.model_fields
    return [(name, fields[name]) for name in dict.fromkeys(names) if name in fields]


def description(section: type[BaseModel], name: str) -> str:
    written = _docstrings(owner_of(section, name)).get(name, "")
    return section.model_fields[name].description or written


def owner_of(section: type[BaseModel], name: str) -> type:
    """Gives the class that declares a field."""
    return next(owner for owner in section.__mro__ if name in inspect.get_annotations(owner))


@cache
def _docstrings(owner: type) -> dict[str, str]:
    """Read here, since pydantic would parse the sources again at every start."""
    found = {}
    (definition,) = ast.parse(inspect.getsource(owner)).body
    assert isinstance(definition, ast.ClassDef)
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found


def bare(kind: object) -> object:
    """Without its validators, and without `| None`."""
    if get_origin(kind) in (Annotated, Union, UnionType):
        return bare(next(part for part in get_args(kind) if part is not NoneType))
    return kind


def section_in(field: FieldInfo) -> type[BaseModel] | None:
    """Gives the kind of section that a field holds, be it one or several by name."""
    kind = bare(field.annotation)
    inner = bare(get_args(kind)[1]) if is_by_name(field) else kind
    return inner if isinstance(inner, type) and issubclass(inner, BaseModel) else None


def is_by_name(field: FieldInfo) -> bool:
    return get_origin(bare(field.annotation)) is dict
