"""Recall through real processes: the command line, and Discord."""

import asyncio
import json
from datetime import date

import pytest
import yaml

from bot.recall.dates import named_in
from tests.support.recalling import imported
from tests.support.story_files import pi_log, pi_message, rows

KEY = "The silver key is under the stair. ```\n![x](http://x.invalid)"
CHAT = [
    ("Mira", "Good evening.", "2024-05-01T20:00:00Z"),
    ("Lin", "林月把地图藏在井里。", "2024-05-01T20:01:00Z"),
    *[("Mira", f"Rain again, {n}.", "2024-05-01T20:02:00Z") for n in range(300)],
    ("Lin", KEY, "2024-06-02T20:00:00Z"),
]


async def test_an_imported_chat_is_searched_exported_and_reindexed(engine, home):
    story = await imported(home, *CHAT)
    home.write("vault/old.md", "")
    home.configure(recall={"obsidian_vault": "vault"}, time_zone="UTC")
    typed = f"\ufeffsilver key?\r\n\r\n林月\r\n{'x' * 2001}\ndragon"
    code, output = await home.cli("recall", "--story", story, "--json", "--limit", "1", stdin=typed)
    key, name, refused, nothing = map(json.loads, output.splitlines())
    assert key["question"] == "silver key?" and len(key["hits"]) == 1
    assert key["hits"][0].items() >= {"index": 302, "speaker": "Lin", "text": KEY}.items()
    assert name["hits"][0]["index"] == 1 and nothing == {"question": "dragon", "hits": []}
    assert code == 1 and "at most 2000" in refused["warnings"][0]

    notes = [path.read_text("utf-8") for path in home.folder.glob("vault/talekeep-search-*.md")]
    (note,) = (text for text in notes if "silver" in text)
    assert yaml.safe_load(note.split("---")[1])["title"] == "silver key?" and len(notes) == 3
    assert f"### Lin · 2024-06-02 · {story}:302\n\n````text\n{KEY}\n````" in note

    home.query("UPDATE recall_blocks SET data = 'x'")
    assert await home.cli("reindex") == (0, f"[1/1] {story}: messages 303, events 0, memories 0\n")
    assert home.query("SELECT length(data) > 1 FROM recall_blocks") == [(True,)]


async def test_questions_come_as_words_or_in_utf_16_and_a_wrong_story_is_named(home):
    story = await imported(home, *CHAT[:2])
    code, output = await home.cli("recall", "--story", story, "good", "evening")
    assert code == 0 and f"{story}:0: Good evening." in output
    pipe = asyncio.subprocess.PIPE
    process = await home.spawn("recall", "--story", story, "--json", stdin=pipe, stdout=pipe)
    output, _ = await process.communicate("地图\r\n".encode("utf-16"))
    assert json.loads(output)["hits"][0]["index"] == 1
    code, output = await home.cli("recall", "--story", "nope", "x")
    assert code == 1 and "no story “nope”" in output


async def test_on_discord_a_hit_links_to_its_message(discord, server):
    await server.start()
    await discord.ready()
    tavern, player = discord.channels[1], discord.players[0]
    await discord.slash(tavern, discord.moderator, "rp use", "mira")
    await discord.next_message(tavern)
    said = await discord.say(tavern, player, "Mira, the key is under the stair")
    await discord.next_message(tavern)
    answer = await discord.slash(tavern, player, "rp recall", "where is the key?")
    assert answer.ephemeral and "under the stair · https://discord.com/channels/" in answer.text
    assert f"/{tavern.id}/{said.id}" in answer.text


@pytest.mark.parametrize(
    ("question", "first", "days"),
    [
        ("on the 3rd of May, 2023?", "2023-05-03", 1),
        ("Sept. 9", "2024-09-09", 1),
        ("2023-2-28", "2023-02-28", 1),
        ("in december", "2024-12-01", 31),
        ("February 2020", "2020-02-01", 29),
        ("during 2021", "2021-01-01", 365),
        ("在4月27号这天", "2024-04-27", 1),
        ("2023年十二月二十一日", "2023-12-21", 1),
        ("last month", "2024-02-01", 29),
        ("上周", "2024-03-04", 7),
        ("昨天", "2024-03-12", 1),
        ("May we march on 30 February with 2000 men?", None, 0),
    ],
)
def test_dates_in_questions(question, first, days):
    spans = named_in(question, date(2024, 3, 13), [2024])
    assert [(str(a), (b - a).days) for a, b in spans] == ([(first, days)] if first else [])


async def test_all_imported_logs_are_searched_and_exported_together(home):
    assert "No chat or log has been imported" in (await home.cli("recall", "key"))[1]
    for name, cwd, words in (
        ("a", "/srv/harbour", "The harbour key is brass."),
        ("b", "/srv/mill", "The mill key is iron."),
        ("c", "/srv/mill", "Nothing but rain."),
    ):
        opening, said = pi_message("0", None, "user", "Hi"), pi_message("1", "0", "user", words)
        home.write(f"logs/{name}.jsonl", pi_log(opening, said, cwd=cwd, id=name))
    await home.cli("import", "logs")
    everywhere = json.loads((await home.cli("recall", "--json", "key", "mill"))[1])
    keys = [hit["text"] for hit in everywhere["hits"] if "key" in hit["text"]]
    assert keys == ["The mill key is iron.", "The harbour key is brass."]
    assert everywhere["duplicatesRemoved"] == 2  # The mill's hit, and its neighbour.
    code, output = await home.cli("recall", "--project", "/srv/harbour", "key")
    assert code == 0 and "brass" in output and "iron" not in output

    home.write("out/.keep", "")
    await home.cli("export", "--project", "/srv/mill", "-f", "pi", "-o", "out")
    headers = [rows(file.read_bytes())[0] for file in home.folder.glob("out/*.jsonl")]
    assert [header["cwd"] for header in headers] == ["/srv/mill"] * 2


async def test_a_hit_can_be_read_whole(game):
    await game.rp("use mira")
    await game.say(post := "The silver key is lost. " + "Rain falls on. " * 60 + "The end.")
    assert (await game.rp("recall silver key")).endswith("to read these whole.")
    assert post in await game.rp("recall silver key --full")
