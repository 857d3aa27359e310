"""Finding where a JSON object ends without parsing it, since a model's may need repair first."""

import re

_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}]', re.DOTALL)


def end_of_object(text: str, start: int) -> int | None:
    """Takes the place of an opening brace. Gives None if the object breaks off."""
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    return None
