"""Tags that a model puts around its reply, or around a tool's result that it has made up."""

import re

_REPLY_OPENING = re.compile(r"\s*+<((?:final_)?(?:answer|response))>", re.IGNORECASE)
# One that is never closed takes the rest of the text.
_RESULT = re.compile(
    r"<((?:tool|function)_(?:response|result|output)s?)(?:\s[^<>]{0,200})?>.*?(?:</\1>|\Z)"
    r"|\[TOOL_RESULTS?\].*?(?:\[(?:/|END_)TOOL_RESULTS?\]|\Z)"
    r"|<\|tool_response>.*?(?:<tool_response\|>|\Z)"
    r"|<[|｜]tool▁(outputs?)▁begin[|｜]>.*?(?:<[|｜]tool▁\2▁end[|｜]>|\Z)",
    re.DOTALL,
)


def unwrapped(text: str) -> str:
    """Only a tag that opens the reply is a wrapper. Anywhere else it may be the card's own."""
    if not (opening := _REPLY_OPENING.match(text)):
        return text
    return text[opening.end() :].replace(f"</{opening[1]}>", "", 1).strip()


def without_results(text: str) -> str:
    prose, at = [], 0
    for result in _RESULT.finditer(text):
        prose.append(text[at : result.start()])
        at = result.end()
    return "\n\n".join(filter(None, map(str.strip, (*prose, text[at:])))) if prose else text
