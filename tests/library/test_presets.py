"""Playing under an imported preset."""

import json
import re
from datetime import UTC, datetime

import pytest

from bot.api import Channel
from bot.chat import Upload
from bot.library.macros import Macros
from bot.text import tokens
from tests.harness import BOB, CELLAR, GM, LIN, PRIVATE, TAVERN
from tests.rig.model import HttpError, Stream
from tests.rig.responders import prompt_text
from tests.support.presets import personas, preset, prompt
from tests.support.proposals import change, finalized
from tests.support.tavern import add, book, card, entry

both_wires = pytest.mark.parametrize("api", ["openai", "anthropic"])
ANN = {"description": "[description]", "first_mes": "[greeting]"}


def upload(name, data):
    async def fetch(_):
        return json.dumps(data).encode()

    return Upload(name, 0, fetch)


@pytest.fixture
def play(home, game, fast_players):
    async def start(written, api="openai", **fields):
        home.configure(model={"api": api})
        await add(home, card(**ANN | fields))
        await add(home, written, "My Preset.json")
        await game.rp("use ann")
        return await game.rp("settings set preset My Preset")

    return start


@pytest.fixture
def sent(game, model):
    """Says something, and gives the marks in each message of the request, under its role."""

    async def say(text=None, by=LIN):
        if text:
            await game.say(text, by, mentions_bot=True)
        marked = (
            (message["role"], re.findall(r"\[+(\w+)\]", prompt_text({"messages": [message]})))
            for message in model.requests[-1].chat["messages"]
        )
        return [f"{role}: {' '.join(marks)}" for role, marks in marked if marks]

    return say


async def test_the_list_gives_the_order_and_the_roles(play, sent, model):
    written = preset(
        "scenario",
        "main",
        prompt("off", on=False),
        "worldInfoAfter",
        prompt("charDescription", role="user"),
        prompt("agreed", role="assistant"),
        "charPersonality",
        "worldInfoBefore",
        "dialogueExamples",
        "chatHistory",
        "jailbreak",
        prompt("last", role="user"),
        wi_format="[lore] {0}",
        personality_format="[nature] {{char}} is {{personality}}",
        new_chat_prompt="[start]",
        new_example_chat_prompt="[example]",
    )
    lore = book(entry("before", constant=True, position=0), entry("after", "bread", position=1))
    fields = {"personality": "[kind]", "scenario": "[scenario]", "character_book": lore}
    await play(written, mes_example="<START>\n[one]\n<START>\n[two]", **fields)
    assert await sent("[hello] bread") == [
        "system: scenario main lore after",
        "user: description",
        "assistant: agreed",
        "system: nature kind lore before example one example two start",
        "assistant: greeting",
        "user: hello",
        "system: jailbreak",
        "user: last",
    ]
    assert "Ann is [kind]" in model.prompt and "one beat" not in model.prompt


async def test_depths_count_only_messages_and_ranks_order_each_depth(play, sent, game):
    written = preset(
        "chatHistory",
        prompt("late", depth=2, injection_order=200, role="assistant"),
        prompt("system", depth=2),
        prompt("user", depth=2, role="user"),
        prompt("early", depth=2, injection_order=5),
        prompt("now", depth=0),
        prompt("deep", depth=999),
        prompt("charDescription", depth=1),
    )
    lore = book(entry("lore", constant=True, position=4, depth=2, role=0))
    await play(written, character_book=lore)
    await sent("[first]")
    marks = " ".join(line.partition(": ")[2] for line in await sent("[second]"))
    assert marks == "deep greeting first early user system lore late description second now"


async def test_claude_has_each_text_at_its_place_and_roles_by_turns(play, sent, model):
    written = preset(
        "main",
        prompt("agreed", role="assistant"),
        "chatHistory",
        prompt("near", depth=1),
        "jailbreak",
        assistant_prefill="[prefill] \n",
    )
    await play(written, "anthropic")
    assert await sent("[hello]") == [
        "system: main",
        "assistant: agreed",
        "assistant: greeting",
        "user: near hello jailbreak",
        "assistant: prefill",
    ]
    messages = model.requests[-1].body["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant"] * 3
    assert messages[-1]["content"][0]["text"] == "[prefill]"


async def test_a_cards_instructions_replace_the_presets_unless_it_forbids_that(play, sent):
    written = preset("main", "chatHistory", prompt("jailbreak", forbid_overrides=True))
    await play(written, system_prompt="[own] {{original}}", post_history_instructions="[after]")
    first, *_, last = await sent("Hello")
    assert (first, last) == ("system: own main", "system: jailbreak")


async def test_variables_pass_down_the_list_and_follow_the_switches(play, sent, game):
    written = preset(
        prompt("past or not", "{{setvar::tense::}}{{setvar::mood::[plain]}}{{trim}}"),
        prompt("➀ Past", "{{setvar::tense::[past]}}", depth=0),
        prompt("➁ Grim", "{{.mood = [grim]}}", on=False),
        "charDescription",
        prompt("style", "{{if .tense}}{{getvar::tense}}{{else}}[any]{{/if}}"),
        "chatHistory",
    )
    await play(written, description="{{getvar::mood}}")
    assert (await sent("Hello"))[0] == "system: plain past"
    assert "✗ 2. ➀ Past (switched here)" in await game.rp("settings prompts off past")
    assert "✓ 3." in await game.rp("设置 条目 开3")
    await game.stop()
    assert (await sent("Again"))[0] == "system: grim any"
    await game.rp("settings prompts default")
    assert (await sent("Once more"))[0] == "system: plain past"


async def test_a_prompt_may_be_a_template(play, sent):
    pytest.importorskip("quickjs")
    stages = "<% if (getvar('n') > 1) { %>[high]<% } else { %>[low]<% } %>"
    await play(preset(prompt("set", "{{setvar::n::2}}"), prompt("t", stages), "chatHistory"))
    assert (await sent("Hello"))[0] == "system: high"


def test_the_time_in_a_format_of_the_presets_own():
    macros = Macros({}, {}, datetime(2031, 3, 5, 0, 7, tzinfo=UTC))
    written = "{{datetimeformat dddd, DD.MM.YYYY [at] HH:mm}} {{datetimeformat::M月D日 H时 h A}}"
    assert macros.expand(written) == "Wednesday, 05.03.2031 at 00:07 3月5日 0时 12 AM"


@both_wires
async def test_a_summary_stands_once_where_the_preset_wants_it(home, play, game, model, api):
    home.configure(model={"context_tokens": 3500})
    await play(preset(prompt("past", "<past>{{summary}}</past>"), "chatHistory"), api)
    for n in range(12):
        await game.say(f"Ann, {n} " + "talk " * 200)
    replies = [prompt_text(each.chat) for each in model.requests if "<past>" in str(each.body)]
    summary = re.search("<past>(.+)</past>", replies[-1])[1]
    assert replies[-1].count(summary) == 1


async def test_switches_are_a_moderators_and_hold_in_one_channel(play, game):
    assert "3 of 4 prompts are on" in await play(
        preset("a1", "a2", prompt("b", on=False), "chatHistory")
    )
    assert "moderator" in await game.rp("settings prompts off 1", LIN)
    assert "cannot be switched off" in await game.rp("settings prompts off 1-4")
    assert "no prompt 5" in await game.rp("settings prompts off 1, 5")
    assert "numbers: 1, 2." in await game.rp("settings prompts a off")
    assert "3 of 4" in await game.rp("settings prompts")
    await game.rp("settings prompts 1-2 off")
    assert "1 of 4" in await game.rp("prompts")
    assert "[a2]" in await game.rp("settings prompts 2")
    assert "No imported preset" in await game.rp("settings prompts", at=CELLAR)
    assert "3 of 4" in await game.rp("settings set 采样预设 my-preset", at=CELLAR)


async def test_triggers_and_the_wording_for_going_on(play, sent, game):
    written = preset(
        "chatHistory",
        prompt("again", injection_trigger=["regenerate"]),
        prompt("prefill", role="assistant"),
        continue_nudge_prompt="[nudge]",
        assistant_prefill="[claude]",
    )
    await play(written)
    assert (await sent("[hello]"))[-2:] == ["user: hello", "assistant: prefill"]
    await game.rp("retry [hint]")
    assert (await sent())[-3:] == ["system: again", "user: hint", "assistant: prefill"]
    await game.rp("continue")
    assert (await sent())[-2:] == ["user: hello", "system: nudge"]


async def test_a_group_has_its_own_wording(play, sent, game, model):
    words = {"new_chat_prompt": "[alone]", "new_group_chat_prompt": "[group] {{group}}"}
    await play(preset("chatHistory", group_nudge_prompt="[nudge]", **words))
    await game.rp("cast add mira")
    first, *_, last = await sent("Ann?")
    assert (first, last) == ("system: group", "system: nudge") and "Ann, Mira" in model.prompt


@pytest.mark.parametrize(
    ("refusal", "roles"),
    [
        (HttpError(500, "System message must be at the beginning."), ["user", "assistant"]),
        (HttpError(400, "This model does not support assistant prefill."), ["assistant", "user"]),
    ],
)
async def test_an_order_of_roles_that_is_refused_is_mended_once(play, game, model, refusal, roles):
    await play(preset("chatHistory", "jailbreak", prompt("prefill", role="assistant")))
    model.will(refusal, "Well met.", "Again.")
    assert await game.say("Ann, hello") + await game.say("Ann?") == ["Well met.", "Again."]
    assert len(model.requests) == 3 and "[jailbreak]" in model.prompt
    assert [message["role"] for message in model.messages[-2:]] == roles


async def test_reasoning_that_a_prefill_opens_is_never_shown(play, game, model):
    await play(preset("chatHistory", prompt("think", "<thinking>\nPlan:", role="assistant")))
    model.will(Stream(["She is hiding the key. " * 9, 0.3, "</thinking>", "Well met."]))
    assert await game.say("Ann, hello") == ["Well met."]
    assert not any("key" in draft for draft in game.drafts)


@pytest.mark.parametrize(
    ("api", "expected"),
    [
        ("openai", {"temperature": 1.4, "top_p": 0.9, "presence_penalty": 0.3}),
        ("anthropic", {"top_p": 0.9}),
    ],
)
async def test_samplers_go_with_prose_where_the_provider_takes_them(
    home, play, game, model, api, expected
):
    home.configure(model={"state": "sidecar"})
    samplers = {"temperature": 1.4, "top_p": 0.9, "presence_penalty": 0.3, "top_k": 40, "seed": 7}
    await play(preset("main", "chatHistory", openai_max_tokens=700, **samplers), api)
    await game.say("Ann, hello")
    reply, sidecar = (request.body for request in model.requests[:2])
    assert {name: reply[name] for name in samplers if name in reply} == expected
    assert reply["max_tokens"] == 700 + 500 * ("tools" in reply)
    assert not samplers.keys() & sidecar.keys() and "[main]" not in json.dumps(sidecar)


@both_wires
async def test_the_operators_caps_hold(home, play, game, model, api):
    home.configure(model={"context_tokens": 4000, "reply_tokens": 200, "summaries": False})
    greedy = {"openai_max_context": 2_000_000, "openai_max_tokens": 64_000}
    long = prompt("long", "word " * 900, depth=0)
    await play(preset("main", long, "chatHistory", **greedy), api)
    for n in range(6):
        await game.say(f"Ann, [m{n}] " + "talk " * 300)
    request = model.requests[-1]
    text = prompt_text(request.chat)
    assert request.body["max_tokens"] == 700 and tokens.estimate(text) < 3800
    assert "[m5]" in text and "[m0]" not in text and "word " * 899 in text


async def test_a_preset_that_does_not_fit_says_what_to_do(home, play, game, model):
    home.configure(model={"context_tokens": 4000})
    assert "Switch some prompts off" in await play(preset(prompt("a", "x " * 9000), "chatHistory"))
    assert "Switch some prompts off" in (await game.say("Ann, hello"))[0] and not model.requests
    assert "Switch some" not in await game.rp("settings prompts off 1")
    assert await game.say("Ann, now?") == ["Reply 1."]


@both_wires
async def test_facts_and_whispers_hold_with_every_marker_left_out(play, game, model, api):
    echo = prompt("echo", "{{lastMessage}} {{lastUserMessage}} {{summary}}")
    await play(preset(echo, prompt("chatHistory", on=False), prompt("x", role="assistant")), api)
    await game.rp("cast add mira")
    model.will(finalized(change("location", "cellar")))
    await game.say("Ann, go down")
    await game.rp("whisper mira The word is heron.", LIN)
    assert any("heron" in prompt_text(request.chat) for request in model.requests)
    await game.say("Ann, where are you?", BOB)
    text = prompt_text(model.requests[-1].chat)
    assert "heron" not in text and "Bob: Ann, where" in text and "{{" not in text
    assert re.search(r"present state.*cellar", text, re.DOTALL)


async def test_a_server_uploads_chooses_exports_and_removes_its_own(game, model):
    file = upload("Night.json", preset("main", "extra", "chatHistory", proxy_password="SECRET"))
    said = "\n".join(await game.say("/rp library import", GM, upload=file))
    assert "preset Night (night)" in said and "SECRET" not in said
    assert "Write one of" in await game.rp("settings set preset night", at=PRIVATE)
    for command in ("use mira", "settings set preset night", "settings prompts off extra"):
        await game.rp(command)
    await game.say("Mira, hello")
    assert "[main]" in model.prompt and "[extra]" not in model.prompt
    exported = await Channel(game.stage, TAVERN, GM).library.export("night")
    order = json.loads(exported.data)["prompt_order"][0]["order"]
    assert [item["enabled"] for item in order] == [True, False, True]
    await game.rp("library remove night")
    assert "not in the library" in (await game.say("Mira, again"))[0]
    assert "[main]" not in model.prompt


async def test_the_operators_preset_is_not_read_in_a_private_chat(play, game):
    await play(preset("main", "chatHistory"))
    await game.rp("settings set preset my-preset", at=PRIVATE)
    for command in ("settings prompts 1", "library export my-preset"):
        assert "operator" in await game.rp(command, at=PRIVATE)


async def test_a_player_takes_an_imported_persona(home, play, sent, game, model):
    await add(home, personas(Mika="[nurse] {{user}} trusts {{char}}. {{setvar::a::1}}", Ren=""))
    await play(preset("personaDescription", "chatHistory"))
    assert "mika · Mika" in await game.rp("me use", LIN)
    assert await game.rp("me use mika", LIN) == "Lin plays Mika."
    assert "Mika" in await game.rp("me use Mika", BOB) and "Bob plays" not in game.shown[-1]
    assert (await sent("[hello]"))[0] == "system: nurse"
    assert "Mika trusts Ann. {{setvar::a::1}}" in model.prompt and "Mika: [hello]" in model.prompt
    assert model.prompt.count("[nurse]") == 1


async def test_a_player_brings_a_file_and_a_long_description_crowds_nobody_out(game, model):
    async def bring(data):
        return "\n".join(await game.say("/rp me import", LIN, upload=upload("p.json", data)))

    await game.rp("use mira")
    await game.rp("me describe a short man", BOB)
    await game.say("Hello all", BOB)
    assert "none is its default" in await bring(personas(Mika="", Ren=""))
    assert "not a file of personas" in await bring(card())
    said = await bring(personas("Ren", Mika="A nurse.", Ren="飞行员" * 2000))
    assert "Lin plays Ren." in said and "first 4000" in said
    await game.say("Mira, hello")
    assert "飞行员" * 100 in model.prompt and "a short man" in model.prompt
    assert "no players' characters" in await game.rp("me use", LIN)
