"""Cards that keep their own values and variables, in play."""

import asyncio
import json

import pytest
import yaml

from bot.api.channel import Channel
from tests.harness import BOB, GM, LIN, TAVERN
from tests.rig.model import Reply, Stream
from tests.support.mvu import INITIAL, mvu_card, op, patched
from tests.support.story_files import bring, take
from tests.support.tavern import add, card


@pytest.fixture
def play(home, game, model, fast_players):
    async def start(*arguments, **fields):
        assert (await add(home, mvu_card(*arguments, **fields))).id == "ann"
        await game.start()
        return await game.rp("use ann")

    return start


@pytest.fixture
def turn(game, model):
    async def say(reply="Hm.", by=LIN):
        model.will(reply)
        return await game.say("Ann, hello.", by)

    return say


def sent(model):
    """Gives the tree that the last request had."""
    text = model.prompt.rpartition("<now>")[2].partition("</now>")[0]
    return yaml.load(text, yaml.BaseLoader)


def trust(amount):
    return patched(op("delta", "/Ann/trust", amount))


async def test_a_turn_changes_the_values_in_one_request_and_shows_only_prose(
    engine, play, turn, game, model
):
    assert "Placeholder" not in (greeted := await play()) and "Hello." in greeted
    reply = patched(
        op("delta", "/Ann/trust", 3), op("replace", "/Ann/mood", "<b>glad</b> &amp; warm")
    )
    prose, notice = await turn(reply)
    assert prose == "She nods." and "Ann › trust +3 (38)" in notice
    assert all("She nods.".startswith(draft) for draft in game.drafts)
    assert sent(model)["world"] == {"time": "08:00", "open": "no", "day": "2024-03-01T08:00"}
    assert len(model.requests) == 1 and "roleplay_finalize" not in json.dumps(
        model.requests[0].body
    )

    await game.start()
    await turn()
    assert list(sent(model)["Ann"].items())[:2] == [
        ("trust", "38"),
        ("mood", "<b>glad</b> &amp; warm"),
    ]
    assert reply in model.prompt and "StatusPlaceHolder" not in model.prompt
    assert "trust: 38" in await game.rp("state", LIN)
    assert "Update" not in await game.rp("tree") + await game.rp("recall nods")


async def test_values_follow_retries_swipes_undos_and_edits(play, turn, game, model):
    async def shown():
        return (await game.rp("vars trust", LIN)).rpartition(" ")[2]

    await play()
    await turn(trust(1))
    await turn(trust(10))
    model.will(trust(20))
    await game.rp("retry")
    assert sent(model)["Ann"]["trust"] == "36" and await shown() == "56"
    await game.rp("swipe 1")
    assert await shown() == "46"
    await game.rp("edit She frowns.")
    assert await shown() == "46"
    await game.rp("story checkpoint")
    await game.start()
    assert await shown() == "46"
    await game.rp("undo")
    assert await shown() == "36"


async def test_a_block_that_was_cut_off_is_finished_by_continuing(play, turn, game, model):
    await play(first_mes="")
    whole = patched(op("delta", "/Ann/trust", 1), op("delta", "/Ann/trust", 10))
    cut = whole.rindex('"value"')
    await turn(Reply(whole[:cut], stop="length"))
    assert "trust: 36" in await game.rp("state")
    model.will(whole[cut:])
    assert "value" not in await game.rp("continue")
    assert not [draft for draft in game.drafts if "value" in draft]
    assert "trust: 46" in await game.rp("state") and "mood: calm" in await game.rp("state")


async def test_each_greeting_begins_with_its_own_values(play, turn, game, model):
    own = "Night.<initvar>\nAnn: {trust: 1}\n</initvar>{{.n = 5}}" + patched(
        op("delta", "/Ann/trust", 2)
    )
    await play(
        first_mes="Day.{{.n = 5}}" + trust(5), alternate_greetings=[own], scenario="n={{.n}}"
    )
    assert "trust: 40" in await game.rp("state")
    assert (await game.rp("swipe next")).endswith("\nNight.She nods.")
    await turn()
    assert sent(model) == {"Ann": {"trust": "3"}} and "n=5" in model.prompt


async def test_each_player_gets_what_is_kept_under_the_users_name(play, turn, game, model):
    await play("{{user}}:\n  hp: 10\nbag: {rope: 1}")
    await turn(patched(op("delta", "/{{user}}/hp", -3), op("remove", "/bag/rope")))
    await turn(by=BOB)
    assert sent(model) == {"Lin": {"hp": "7"}, "bag": {}, "Bob": {"hp": "10"}}
    await game.rp("me name Wren", LIN)
    await turn()
    await turn(by=GM)
    assert sent(model) == {
        "Wren": {"hp": "7"},
        "bag": {},
        "Bob": {"hp": "10"},
        "Gwen": {"hp": "10"},
    }


@pytest.mark.parametrize("own", ["", "\n{{user}}: {past: '{{user}} ran.'}"])
async def test_the_first_player_takes_the_starters_place_in_texts(play, turn, game, model, own):
    await play("news: {a: '{{user}} owes {{user}}.', b: Gwen is away., c: [Find <user>]}" + own)
    await turn()
    await turn(by=BOB)
    assert sent(model)["news"] == {"a": "Lin owes Lin.", "b": "Gwen is away.", "c": ["Find Lin"]}
    assert not own or sent(model)["Lin"] == {"past": "Lin ran."}


async def test_a_greetings_values_count_within_an_update_block(play, turn, game, model):
    own = "<UpdateVariable>\n<initvar>\n```yaml\ndebt: {{user}} owes 3.\n```\n</initvar>"
    assert "owes" not in await play(first_mes=f"Hi.\n{own}\n</UpdateVariable>")
    await turn()
    assert sent(model) == {"debt": "Lin owes 3."}


SCHEMA = """import { registerMvuSchema } from 'https://cdn.example/mvu_zod.js'; // const X = (
const Item = z.object({count: z.number().transform(n => _.clamp(n, 0, 5)).prefault(1)});
export const Schema = z.object({
  'Ann': z.object({
    trust: z.coerce.number().transform(v => _.clamp(v, -10, 1e2)).prefault(35),
    mood: z.enum(['calm', 'cross']).default("calm"),
    born: z.number().prefault(Date.now()),
  }).prefault({}),
  bag: z.record(z.string().describe('a name'), Item).prefault(() => ({rope: {}})),
});
$(() => { registerMvuSchema(Schema); });
"""


@pytest.mark.parametrize("initial", ["Ann: {mood: cross}", None])
async def test_a_schema_script_gives_defaults_and_ranges(home, game, turn, model, initial):
    helper = {"tavern_helper": {"scripts": [{"name": "rules", "content": SCHEMA}]}}
    written = mvu_card(initial, extensions=helper, scenario="End with <UpdateVariable>.")
    if not initial:
        written["data"]["character_book"]["entries"].pop("0")
    assert "initvar" not in str([w.render("en") for w in (await add(home, written)).warnings])
    await game.start()
    assert "/rp state vars" in await game.rp("use ann")
    assert "trust: 35" in await game.rp("vars")
    changes = [op("delta", "/Ann/trust", -99), op("insert", "/bag/key", {})]
    await turn(patched(*changes, op("delta", "/bag/key/count", 9), op("remove", "/bag/rope")))
    assert sent(model)["bag"] == {"rope": {"count": "1"}}
    await turn()
    mood = "cross" if initial else "calm"
    assert sent(model) == {"Ann": {"trust": "-10", "mood": mood}, "bag": {"key": {"count": "5"}}}


async def test_numbers_keep_to_the_ranges_that_a_card_with_a_schema_states(play, turn, game):
    rules = "---\nRules:\n  ${who}.${trust|fear}:\n    type: number\n    range: 0~40\n    check:"
    await play(schema=True, more=[{"comment": "[mvu_update] rules", "key": [], "content": rules}])
    _, notice = await turn(patched(op("delta", "/Ann/trust", 9), op("replace", "/Bo/fear", -1)))
    assert "trust: 35 → 40" in notice and "fear: 0" in notice
    await game.rp("state set trust 99")
    assert "trust: 99" in await game.rp("state") and "range" not in await game.rp("state")


async def test_a_card_too_large_for_the_context_keeps_its_list_of_values(play, turn, model):
    lore = {"key": [], "constant": True, "order": 900}
    await play(
        more=[lore | {"content": "word " * size} for size in [3000] * 9 + [100] * 40 + [9] * 20]
    )
    await turn()
    assert sent(model)["Ann"]["trust"] == "35"


async def test_the_model_hears_of_a_command_that_was_skipped(play, turn, game, model):
    await play()
    await turn(patched(op("replace", "/Ann/age", 3), op("delta", "/Ann/trust", 1)))
    assert "no such value (/Ann/age)" in await game.rp("turn show")
    await turn()
    assert "/Ann/age: the card has no such value" in model.prompt


async def test_a_cards_schema_script_lets_the_model_add_values(play, turn, game):
    await play(schema=True)
    await turn(patched(op("replace", "/Ann/age", 30)))
    assert "age: 30" in await game.rp("state Ann")


@pytest.mark.parametrize(
    ("words", "part", "now"),
    [
        ("set trust 50", "trust", "trust: 50"),
        ("set Ann trust -5", "trust", "trust: 30"),
        ("set Ann.trust = -5", "trust", "trust: -5"),
        ("set mood very cross", "mood", "mood: very cross"),
        ("set _born 1999", "_born", "_born: 1999"),
        ("set awake false", "awake", "awake: ✗"),
        ("set bag +key", "bag", "bag: rope, lamp, key"),
        ("set bag 1 -", "bag", "bag: lamp"),
        ("set world weather = rain", "world", "weather: rain"),
        ('correct {"path": "/Ann/trust", "value": 9, "reason": "A slip."}', "trust", "trust: 9"),
    ],
)
async def test_a_moderator_corrects_a_value(play, game, words, part, now):
    await play(first_mes="")
    assert "moderator" in await game.rp(f"state {words}", LIN)
    await game.rp(f"state {words}")
    assert now in await game.rp(f"vars {part}", LIN)


async def test_a_correction_that_is_unclear_writes_nothing(play, game):
    await play(INITIAL + "Bo: {trust: 1}")
    before = await game.rp("state")
    assert "Ann trust, Bo trust" in await game.rp("state set trust 3")
    assert "must be a number" in await game.rp("state set Bo trust high")
    assert "Nothing was written" in await game.rp("state set world gone")
    assert "no value called" in await game.rp("vars nothing")
    assert await game.rp("state") == before


async def test_a_server_can_have_changes_reviewed(play, turn, game, model):
    await play()
    await game.rp("settings set reviewVariables true")
    changes = op("delta", "/Ann/trust", 30), op("remove", "/bag/0"), op("remove", "/bag/0")
    _, notice = await turn(patched(*changes, op("replace", "/Ann/mood", "furious")))
    assert "Ann › mood: calm → furious" in notice and "trust: 35" in await game.rp("state")
    assert "add /Ann/trust" in await game.rp("review list")
    assert "+30" in await game.rp("review show 1")
    await game.rp("review amend 1 3")
    for verdict in ("accept 1", "reject 2", "accept 3", "reject 4"):
        await game.rp(f"review {verdict} --yes")
    await turn()
    tree = sent(model)
    assert (tree["Ann"]["trust"], tree["Ann"]["mood"], tree["bag"]) == ("38", "calm", ["rope"])


async def test_what_a_whisper_changes_is_known_only_to_those_in_it(play, turn, game, model):
    await play()
    model.will(patched(op("delta", "/Ann/trust", 100), op("insert", "/Ann/plan", "poison")))
    answer = await Channel(game.stage, TAVERN, LIN).whispers.send("Ann", "Psst.")
    assert answer.text == "She nods."
    shown = await turn(trust(1), BOB)
    assert sent(model)["Ann"]["trust"] == "135" and "(36)" in shown[1]
    for person, known in ((BOB, 36), (LIN, 136), (GM, 136)):
        [values] = await Channel(game.stage, TAVERN, person).values.of_cast()
        assert (values.tree["Ann"]["trust"], values.is_secret) == (known, known > 100)
    assert "poison" not in "".join(game.shown) and b"poison" not in await take(game, "jsonl")


async def test_others_in_the_cast_keep_their_own_books_and_never_read_a_block(
    home, play, turn, game, model
):
    await add(home, card("Bo", description="A groom."), "bo.json")
    await play()
    await game.rp("cast add bo")
    await turn(trust(1))
    await game.say("Bo, hello.")
    request = json.dumps(model.requests[1].body)
    assert "roleplay_finalize" in request and "She nods." in request and "JSONPatch" not in request


async def test_a_chat_carries_its_values_out_and_in_again(play, turn, game, model):
    await play()
    await turn(patched(op("delta", "/Ann/trust", 1), op("remove", "/Ann/mood")))
    await turn(trust(10))
    await game.rp("state set trust +100")
    chat, page = await take(game, "jsonl"), (await take(game, "markdown")).decode()
    trees = [json.loads(line).get("variables") for line in chat.splitlines()]
    assert [each[0]["stat_data"]["Ann"]["trust"] for each in trees if each] == [35, 36, 146]
    assert "146" in page and "JSONPatch" not in page
    await bring(game, chat)
    await turn()
    assert sent(model)["Ann"] == {"trust": "146", "awake": "true", "_born": "spring"}
    await game.rp("undo")
    await game.rp("undo")
    assert "trust: 36" in await game.rp("state")


async def test_a_reply_that_is_only_a_block_changes_values_and_posts_no_markup(play, turn):
    await play()
    shown = await turn(patched(op("delta", "/Ann/trust", 1), prose=""))
    assert shown == ["…", "Ann › trust +1 (36)"]


async def test_a_fact_that_the_card_lacks_is_set_beside_its_values(play, game):
    await play()
    await game.rp("state set Ann gold 12")
    assert "gold" in await game.rp("state") and "gold" not in await game.rp("vars")


async def test_a_pi_log_carries_values_too(play, turn, game):
    await play()
    await turn(trust(7))
    await bring(game, await take(game, "pi"), "log.jsonl")
    assert "trust: 42" in await game.rp("state")


async def test_erasure_takes_a_players_words_out_of_a_commands_reason(home, play, game, model):
    await play("{{user}}: {hp: 1}")
    model.will("Ouch.\n_.add('Lin.hp', 1);//they said: the key is under the stair")
    await game.say("Ann, the key is under the stair")
    await game.rp("me forget yes", LIN)
    await game.start()
    assert "stair" not in str(home.query("SELECT body FROM entries WHERE kind = 'finalized'"))
    assert "hp: 2" in await game.rp("state")
    await game.rp("state set Lin -")
    assert "Lin" not in await game.rp("state")


async def test_import_says_when_initial_values_are_broken_or_missing(home):
    async def warnings(data, name):
        return " ".join(each.render("en") for each in (await add(home, data, name)).warnings)

    assert "line 2" in await warnings(mvu_card("a: 1\nb: c: d", "A"), "a.json")
    assert "no [initvar]" in await warnings(card("B", description="<UpdateVariable>"), "b.json")
    assert "nitial" not in await warnings(mvu_card("a: {{roll:d6}}\n{{user}}: 1", "C"), "c.json")


async def test_a_replys_own_macros_run_once_and_are_not_shown(home, game, model, turn):
    await add(home, card(description="gold={{getvar::gold}}", first_mes="Hi.{{setvar::gold::1}}"))
    await game.start()
    await game.rp("use ann")
    shown = await turn("Take it.{{addvar::gold::2}} You have {{getvar::gold}}.")
    assert shown[0] == "Take it. You have 3." and not [d for d in game.drafts if "{" in d]
    await turn()
    assert any("gold=3" in json.dumps(request.body) for request in model.requests)
    assert "No card here" in await game.rp("vars", LIN)
    values = Channel(game.stage, TAVERN, GM).values
    await game.rp("state set .gold = 9")
    assert (await values.of_cast())[0].variables == {".gold": "9"}
    await game.rp("state set .gold -")
    assert await values.of_cast() == []


async def test_on_discord_no_draft_shows_the_block_and_the_sheet_is_in_boxes(
    home, discord, server, model
):
    home.write("ann.json", json.dumps(mvu_card()))
    assert (await home.cli("import", "ann.json"))[0] == 0
    await server.start()
    await discord.ready()
    tavern, player, more = discord.channels[1], discord.players[0], asyncio.Event()
    await discord.slash(tavern, discord.moderator, "rp use", "ann")
    assert (await discord.next_message(tavern)).content == "Hello."
    reply = trust(3)
    model.will(Stream([reply[:-40], more, reply[-40:]]))
    await discord.say(tavern, player, "Ann, hello.")
    draft = await discord.next_message(tavern)
    more.set()
    await discord.next_message(tavern)  # The notice of what changed.
    assert {draft.content, *draft.revisions} == {"She nods."}
    sheet = await discord.slash(tavern, player, "rp state vars")
    assert "trust: 38" in json.dumps(sheet.message.embeds)
    assert (await home.cli("verify"))[0] == 0
