"""An invented card that keeps its values through MVU, and replies in its format."""

import json

from tests.support.tavern import book, card

INITIAL = """---
# The schema's address would be here.
world:
  time: 08:00
  open: no
  day: 2024-03-01T08:00
Ann:
  trust: 35
  mood: calm
  awake: true
  _born: spring
bag: [rope, lamp]
"""
SCRIPTS = [
    {"name": "mvu", "content": "import 'https://cdn.example/MagVarUpdate/bundle.js';"},
    {"name": "rules", "content": "registerMvuSchema(Schema);"},
]


def mvu_card(initial=INITIAL, name="Ann", schema=False, more=(), **fields):
    shown = "<now>\n{{format_message_variable::stat_data}}\n</now>"
    entries = book(
        {"comment": "[InitVar] leave off", "key": [], "content": initial, "disable": True},
        {
            "comment": "list",
            "key": [],
            "content": shown,
            "constant": True,
            "position": 4,
            "depth": 0,
        },
        *more,
    )
    helper = {"tavern_helper": {"scripts": SCRIPTS[: 1 + schema]}}
    fields = {"first_mes": "Hello.\n\n<StatusPlaceHolderImpl/>", "extensions": helper} | fields
    return card(name, description="An innkeeper.", character_book=entries, **fields)


def op(verb, path, *value):
    return {"op": verb, "path": path} | ({"value": value[0]} if value else {})


def patched(*operations, prose="She nods."):
    patch = json.dumps(operations, ensure_ascii=False, indent=1)
    block = f"<Analysis>\nLin: no change\n</Analysis>\n<JSONPatch>\n{patch}\n</JSONPatch>"
    return f"{prose}\n\n<UpdateVariable>\n{block}\n</UpdateVariable>"
