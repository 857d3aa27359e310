"""JSON Schema for the tools that a model is offered.

They are written by hand: one goes with every request, and a generated one is three times the size.
"""

from typing import Any

Schema = dict[str, Any]

FLAG: Schema = {"type": "boolean"}
INTEGER: Schema = {"type": "integer"}


def object_of(required: str, /, **properties: Schema) -> Schema:
    """`required` has names, parted by spaces. A model writes the properties in the order given."""
    return {"type": "object", "properties": properties, "required": required.split()}


def list_of(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def string(about: str = "", *choices: str) -> Schema:
    return _stated(type="string", description=about, enum=list(choices))


def number(about: str = "") -> Schema:
    return _stated(type="number", description=about)


def _stated(**keywords: object) -> Schema:
    return {key: value for key, value in keywords.items() if value}
