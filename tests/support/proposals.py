"""Short ways to script a model that finalizes."""

from bot.story.proposal import LISTS, TOOL_NAME
from tests.rig.model import Reply, ToolCall

PROSE = "You should never have come. She cuts her hair and walks to the cellar."


def evidence(quote="You should never have come", source="assistant"):
    return [{"source": source, "quote": quote}]


def change(target, value=None, **fields):
    domain, _, field = target.partition(".")
    base = {"op": "replace", "target": {"domain": domain, "field": field}, "value": value}
    return base | {"confidence": 0.9, "evidence": evidence()} | fields


def event(summary, **fields):
    return {"kind": "scene", "summary": summary, "confidence": 0.9, "evidence": evidence()} | fields


def proposal(*changes, **lists):
    return {name: [] for name in LISTS} | {"stateChanges": list(changes)} | lists


def finalized(*changes, text=PROSE, **lists):
    return Reply(text, [ToolCall(TOOL_NAME, proposal(*changes, **lists))])


def trust(value=0.3, **fields):
    return change("relationship.bob.trust", value, **fields)
