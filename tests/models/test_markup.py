"""Calls written as text, reasoning, control tokens and labels, in each family's spelling."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.library.persona import default_persona
from bot.llm import completing
from bot.llm.model import ModelError, Tool, Usage
from bot.llm.request import Request
from bot.llm.wires.openai import OpenAIAnswer
from bot.prompt import filters
from bot.prompt.scene import FINALIZE
from tests.rig.model import Stream
from tests.support.proposals import change, evidence, finalized, proposal

SAID = "Sit down."
NAME = FINALIZE.name
RECALL = Tool("recall_memory", "", {"type": "object", "properties": {"query": {"type": "string"}}})
REQUEST = Request([], [FINALIZE, RECALL])
EVENTS = [{"summary": "Lin sat {down}.", "quote": "Sit"}]
ARGUMENTS = {"events": EVENTS, "stateChanges": []}
JSON, LIST = json.dumps(ARGUMENTS), json.dumps(EVENTS)
ENCLOSED = json.dumps({"name": NAME, "arguments": ARGUMENTS})


def dsml(tag="｜DSML｜", name=NAME, parameters=(("events", LIST), ("stateChanges", "[]"))):
    given = "".join(
        f'<{tag}parameter name="{key}" string="false">{value}</{tag}parameter>\n'
        for key, value in parameters
    )
    call = f'<{tag}invoke name="{name}">\n{given}</{tag}invoke>'
    return f"<{tag}tool_calls>\n{call}\n</{tag}tool_calls>"


CALLS = {
    "DeepSeek V4": dsml(),
    "DeepSeek V4, doubled bars": dsml("｜｜DSML｜｜"),
    "DeepSeek V4, plain bars": dsml("|DSML|"),
    "DeepSeek V3": f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>{NAME}\n"
    f"```json\n{JSON}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
    "Hermes": f"<tool_call>\n{ENCLOSED}\n</tool_call>",
    "Qwen Coder": f"<tool_call>\n<function={NAME}>\n<parameter=events>\n{LIST}\n</parameter>\n"
    "<parameter=stateChanges>\n[]\n</parameter>\n</function>\n</tool_call>",
    "GLM": f"<tool_call>{NAME}\n<arg_key>events</arg_key>\n<arg_value>{LIST}</arg_value>"
    "<arg_key>stateChanges</arg_key><arg_value>[]</arg_value></tool_call>",
    "Kimi": f"<|tool_calls_section_begin|><|tool_call_begin|>functions.{NAME}:0"
    f"<|tool_call_argument_begin|>{JSON}<|tool_call_end|><|tool_calls_section_end|>",
    "Llama": f"<function={NAME}>{JSON}</function>",
    "Llama, tagged": f'<|python_tag|>{{"name": "{NAME}", "parameters": {JSON}}}<|eom_id|>',
    "Mistral": f"[TOOL_CALLS]{NAME}[ARGS]{JSON}",
    "Mistral, listed": f"[TOOL_CALLS] [{ENCLOSED}]",
    "MiniMax": dsml("").replace("tool_calls", "minimax:tool_call"),
    "Claude": dsml("").replace("tool_calls", "function_calls").replace(' string="false"', ""),
    "Gemma": f'<|tool_call>call:{NAME}{{events:[{{summary:<|"|>Lin sat {{down}}.<|"|>,'
    'quote:<|"|>Sit<|"|>}],stateChanges:[]}<tool_call|>',
    "gpt-oss": f"<|end|><|start|>assistant<|channel|>commentary to=functions.{NAME} "
    f"<|constrain|>json<|message|>{JSON}<|call|>",
    "fenced proposal": f"```json\n{json.dumps(ARGUMENTS, indent=2)}\n```",
    "fenced call": f"```\n{ENCLOSED}\n```",
    "bare proposal": JSON,
    "bare call": ENCLOSED,
    "function": f"{NAME}({JSON})",
    "own tag": f"<{NAME}>\n{JSON}\n</{NAME}>",
}
UNREADABLE = [
    dsml()[:-60],
    dsml(name="launch"),
    f"<function={NAME}>",
    f'<tool_call>{{"name": "{NAME}", "arguments": {{"events": [{{"summary": "12',
    "```tool_code\nprint(default_api.recall_memory(query='x'))\n```",
    f"[{NAME}(events=[])]",
    f"<tool_call>{ENCLOSED}</tool_call><tool_call>{{oops</tool_call>",
]
DRESSED = [
    f"<|channel>thought\nHmm.<channel|>{SAID}<turn|>",
    f"<|channel|>analysis<|message|>Hmm.<|end|><|start|>assistant<|channel|>final<|message|>{SAID}",
    f"analysisHmm, well.assistantfinal{SAID}",
    f"<seed:think>Hmm.</seed:think>{SAID}<seed:eos>",
    f"<|begin_of_thought|>Hmm.<|end_of_thought|><|begin_of_solution|>{SAID}<|end_of_solution|>",
    f"<|START_THINKING|>Hmm.<|END_THINKING|><|START_RESPONSE|>{SAID}<|END_RESPONSE|>",
    f"{SAID}<|im_end|>",
    f"<|im_start|>assistant\n{SAID}<|im_end|>\n<|im_start|>user\nAnd then?",
    f"<|start_header_id|>assistant<|end_header_id|>\n\n{SAID}<|eot_id|>",
    f"<start_of_turn>model\n{SAID}<end_of_turn><eos>",
    f"<s> {SAID}</s>[INST] And then? [/INST]",
    f"{SAID}<｜end▁of▁sentence｜><｜User｜>And then?",
    f"<|begin_of_box|>{SAID}<|end_of_box|><|user|>",
    f"{SAID}<unused49>[e~[",
    f"<think>Hmm.</think>\n<answer>\n{SAID}\n</answer>",
    f"<think>Hmm.</think><response>{SAID}</response>",
    f"Here are my reasoning steps:\nHmm.\n[BEGIN FINAL RESPONSE]\n{SAID}\n[END FINAL RESPONSE]",
    f'{SAID}\n<tool_response>{{"ok": true}}</tool_response>',
    f"<function_results><result>Hmm.</result></function_results>\n{SAID}",
    f"{SAID}[TOOL_RESULTS]Hmm.",
    f"{SAID}<｜tool▁outputs▁begin｜><｜tool▁output▁begin｜>Hmm.<｜tool▁output▁end｜>",
    f"[|assistant|]{SAID}[|endofturn|]\n[|user|]And then?",
    f"<SPECIAL_11>Assistant\n{SAID}<SPECIAL_12>\n<SPECIAL_11>User\nAnd then?",
    f"{SAID}<SPECIAL_27>",
    f"<|im_assistant|>assistant<|im_middle|>{SAID}<|im_user|>user<|im_middle|>I sit.",
    f"{SAID}<|start_of_role|>user<|end_of_role|>I sit.",
    f"{SAID} <think>Hmm, and then",
]
PROSE = [
    "I <3 you, and 2 < 3 > 1. <b>Bold</b>, <s>struck</s> and ||hidden||.",
    '```json\n{"hp": 3, "items": ["rope"]}\n```\nShe waits.',
    "[OOC] A {curly} role, played as a function of time: recall it.",
    "analysis of the ash shows nothing. She makes a call",
    '{"say": "Hello.", "events": []}',
    "| a | b |\n|---|---|\n<- left | right ->",
    "She writes on the slate: <thought> and then hands you the ale. Drink up.",
    'The runes read "<think>" and `<reasoning>`, no more.',
    "她在石板上写下<thought>，然后把酒递给你。",
    "The form has a blank marked <answer>, and [A NOTE] below.",
]


def completion(text, request=REQUEST):
    return completing.completion(OpenAIAnswer(), text, request, Usage())


def drafts(text):
    return {completing.draft(text[:end], REQUEST) for end in range(len(text) + 1)}


def is_only_ever(shown, text):
    return [draft for draft in drafts(text) if not shown.startswith(draft)] == []


@pytest.mark.parametrize("family", CALLS)
def test_a_written_call_is_read_and_never_shown(family):
    text = f"{SAID}\n{CALLS[family]}"
    done = completion(text)
    assert done.text == SAID and is_only_ever(SAID, text)
    assert [(call.name, json.loads(call.arguments)) for call in done.calls] == [(NAME, ARGUMENTS)]


@pytest.mark.parametrize("family", ["DeepSeek V4", "Qwen Coder", "fenced proposal", "function"])
def test_prose_after_a_call_is_kept(family):
    assert completion(f"{CALLS[family]}\n{SAID}").text == SAID


@pytest.mark.parametrize("markup", UNREADABLE)
def test_a_call_that_cannot_be_read_is_a_miss(markup):
    done = completion(f"{SAID}\n{markup}")
    assert (done.text, done.calls) == (SAID, ()) and is_only_ever(SAID, f"{SAID}\n{markup}")


@pytest.mark.parametrize(
    ("rest", "is_whole"),
    [("", False), ("<|im_e", False), ('<tool_call>{"na', True), ("<|im_end|>\nLin: And", True)],
)
def test_the_cap_on_length_leaves_no_piece_of_markup(rest, is_whole):
    answer = OpenAIAnswer()
    answer.stop = "length"
    done = completing.completion(answer, SAID + rest, REQUEST, Usage())
    assert (done.text, done.cut_short) == (SAID, not is_whole)


@pytest.mark.parametrize("text", DRESSED)
def test_reasoning_and_control_tokens_are_never_shown(text):
    assert completion(text).text == SAID and is_only_ever(SAID, text)


def test_a_made_up_result_does_not_spoil_the_call_before_it():
    done = completion(f"{CALLS['Hermes']}<tool_response>{JSON}</tool_response>{SAID}")
    assert (done.text, len(done.calls)) == (SAID, 1)


def test_reasoning_that_opens_in_mid_sentence_and_closes_is_never_shown():
    text = "Sit <think>Hmm.</think>down."
    assert completion(text).text == SAID and is_only_ever(SAID, text)


@pytest.mark.parametrize("text", PROSE)
def test_prose_that_only_looks_like_markup_is_kept(text):
    assert completion(text).text == text and is_only_ever(text, text)


@given(st.lists(st.sampled_from([*CALLS.values(), *UNREADABLE, *DRESSED, *PROSE])), st.data())
def test_any_mixture_cut_anywhere_gives_a_reply_or_a_known_failure(pieces, data):
    text = "".join(pieces)[data.draw(st.integers(0, 200)) :][: data.draw(st.integers(0, 2000))]
    completing.draft(text, REQUEST)
    try:
        done = completion(text)
    except ModelError as error:
        assert error.kind == "empty"
    else:
        assert all(isinstance(json.loads(call.arguments), dict) for call in done.calls)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        *(
            (f"{label} {SAID}", SAID)
            for label in ("**Mira:**", "**Mira: **", "**Mira**:", "*MIRA:*", "[Mira]:")
        ),
        *((f"{label}{SAID}", SAID) for label in ("【Mira】：", "### Mira:\n", "Assistant: ")),
        ("**Mira: Sit down.**", "**Sit down.**"),
        ("Mira:*sits*", "*sits*"),
        ("*Mira sits.*", "*Mira sits.*"),
    ],
)
def test_a_personas_own_label_is_dropped(text, shown):
    persona = replace(default_persona("en"), name="Mira")

    def output(text, is_draft):
        context = filters.FilterContext(persona=persona, is_draft=is_draft)
        return filters.BUILT_IN.run("output", text, context)

    assert output(text, False) == shown
    assert all(shown.startswith(output(text[:end], True)) for end in range(len(text)))


async def test_a_written_proposal_is_recorded_without_a_sidecar(keeping_state, game, model):
    await game.rp("use ann")
    moved = json.dumps(proposal(change("location", "cellar", evidence=evidence(SAID))))
    text = f"**Ann:** {SAID}\n<function={NAME}>{moved}</function><|im_end|>"
    model.will(Stream([piece for n in range(0, len(text), 7) for piece in (text[n : n + 7], 0.01)]))
    assert await game.say("Ann, hello") == [SAID, "Ann → cellar"]
    assert len(model.requests) == 1 and all(map(SAID.startswith, game.drafts))


async def test_a_written_lookup_is_answered(keeping_state, home, game, model):
    home.write("skills/duel/SKILL.md", "---\ndescription: Swords\n---\nKeep your guard up.")
    await game.rp("use ann")
    model.will(dsml(name="load_skill", parameters=[("name", "duel")]), finalized(text=SAID))
    assert await game.say("Ann, hello") == [SAID] and "Keep your guard up." in model.prompt
