"""A scripted model that keeps the books as it is asked to."""

import json
from dataclasses import replace

from tests.harness import ScriptedModel
from tests.rig.model import Stream
from tests.rig.responders import finalized


class DiligentModel(ScriptedModel):
    """Adds a call that records nothing to a reply in plain text, where the tool is offered.

    A test about a model that leaves the call out sets `forgets_tool`.
    """

    forgets_tool = False

    def _next(self, body):
        outcome = super()._next(body)
        calls = finalized(body, "").tool_calls
        if self.forgets_tool or not calls or outcome == "":
            return outcome
        if isinstance(outcome, str):
            return finalized(body, outcome)
        if isinstance(outcome, Stream) and _is_whole_prose(outcome):
            function = {"name": calls[0].name, "arguments": json.dumps(calls[0].arguments)}
            call = {"index": 0, "id": "call_0", "type": "function", "function": function}
            return replace(outcome, pieces=[*outcome.pieces, {"tool_calls": [call]}])
        return outcome


def _is_whole_prose(stream):
    return stream.finished and not any(isinstance(piece, dict | bytes) for piece in stream.pieces)
