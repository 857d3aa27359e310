"""Making a finished answer into a completion, or into the failure that it really is."""

from dataclasses import replace

from bot.llm import control_tokens, reasoning, wrappers, written_calls
from bot.llm.model import Completion, ModelError, ToolCall, Usage
from bot.llm.request import Request
from bot.llm.wire import PartialAnswer
from bot.text.clean import clean

_COMPARED_CHARACTERS = 20


def check_stop(answer: PartialAnswer) -> None:
    """Half a reply must not pass for a whole one, so what was written before the stop is lost."""
    detail = f"stopped with: {answer.stop_reason}"
    if answer.stop == "filtered":
        raise ModelError("filtered", detail)
    if answer.stop == "broken":
        raise ModelError("cut_off", detail, retry=True)
    if "context" in answer.stop_reason and not answer.text.strip():
        raise ModelError("context", detail)


def completion(answer: PartialAnswer, written: str, request: Request, usage: Usage) -> Completion:
    """`written` is the answer's text, in which a lone closing tag marks the end of reasoning."""
    stop = answer.stop or "end"
    turn = wrappers.unwrapped(control_tokens.first_turn(reasoning.without_reasoning(written)))
    prose, in_text = written_calls.split(wrappers.without_results(turn), request.tools)
    calls = _calls(answer, in_text, request)
    cut_short = stop == "length" and not answer.calls
    if request.route:  # It is all arguments, and their reader repairs what could not be read here.
        text = clean(control_tokens.without_tokens(turn))
    elif stop == "length":  # The cap may have fallen inside markup, after a reply that is whole.
        text = draft(written, request)
        if not text and written_calls.is_other_object(prose, request.tools):
            text = clean(control_tokens.without_tokens(prose))  # A card's outputFormat, cut off.
        cut_short &= written.rstrip().endswith(prose[-_COMPARED_CHARACTERS:])
    else:
        text = clean(control_tokens.without_tokens(prose))
        ends_mid_sentence = text[-1:].isalnum() or text.endswith((",", "，", "、"))
        cut_short = answer.is_stop_unknown and ends_mid_sentence and not calls
    if not (text or calls):
        thought = stop == "length" or answer.reasoned or reasoning.has_reasoning(answer.text)
        raise ModelError("only_reasoning" if thought else "empty", retry=True, wait=0)
    return Completion(text, calls, cut_short, stop, usage)


def draft(written: str, request: Request) -> str:
    """Gives as much of an unfinished answer as is sure to be part of its completion's text."""
    turn = wrappers.unwrapped(control_tokens.first_turn(reasoning.showable(written)))
    turn = wrappers.without_results(turn)
    prose = control_tokens.without_tokens(written_calls.split(turn, request.tools)[0])
    return clean(written_calls.without_unfinished(prose, request.tools))


def _calls(
    answer: PartialAnswer, in_text: list[ToolCall], request: Request
) -> tuple[ToolCall, ...]:
    offered = {tool.name for tool in request.tools}
    sent = [ToolCall(call.name, call.arguments, call.id) for call in answer.calls.values()]
    return tuple(
        # Repair would make a value of half a number.
        replace(call, arguments="") if answer.stop == "length" else call
        for call in sent or in_text  # Some servers give a call both ways.
        if call.name in offered
    )
