"""The model. Each reply has a number of its own, by which it is found in chat and ledger."""

import itertools
import json
import re

from bot.story.proposal import TOOL_NAME
from tests.rig.model import Reply, Stream, ToolCall
from tests.rig.responders import prompt_text
from tests.support.media import is_description
from tests.support.proposals import change, evidence, proposal
from tests.support.simulating import packets

BEGINNING = re.compile(r"Tale (\d+) begins")
END = re.compile(r"Tale (\d+) ends")
GOAL = re.compile(r"\bg(\d+)\b")
_FILLER = "The lamps burn low, and the tide comes in. "
# A simulation's calls, but for the writer's.
_ANSWERS = {
    "plan_tick": {"happens": "A bell.", "packets": packets("ann", "cole")},
    "act": {"does": "Looks up.", "thinks": "Late."},
    "rule_tick": {"ruling": "It rings.", "brief": "A bell rings."},
}


class Teller:
    def __init__(self, chance):
        self._chance = chance
        self._numbers = itertools.count(1)

    def __call__(self, body):
        if is_description(body):
            return Stream([self._chance.choice((0.0, 0.3)), "A chart of the harbour."])
        if "prompt for an image model" in prompt_text(body):
            return "A harbour at dusk."
        tools = [tool["function"]["name"] for tool in body.get("tools", ())]
        if "tool_choice" in body and len(tools) == 1:
            return Reply("", [ToolCall(tools[0], _ANSWERS.get(tools[0]) or proposal())])
        number, chance = next(self._numbers), self._chance
        middle = _FILLER * chance.choice((1, 1, 1, 60))  # The long one takes two messages.
        pause = chance.choice((0.0, 0.1, 0.3, 0.8))  # The slowest is shown as a draft.
        pieces = [f"Tale {number} begins. ", pause, middle, pause, f"Tale {number} ends."]
        pieces += [" [picture: joy]"] * ("[picture: name]" in prompt_text(body))
        if TOOL_NAME in tools and chance.random() < 0.9:  # The others get a sidecar.
            proof = evidence("The lamps burn low")
            changes = [
                change("inventory.coins", number, evidence=proof),
                change(f"questFlags.g{number}", "open", evidence=proof),
            ]
            call = {"name": TOOL_NAME, "arguments": json.dumps(proposal(*changes))}
            pieces.append({"tool_calls": [{"index": 0, "id": "call", "function": call}]})
        return Stream(pieces)
