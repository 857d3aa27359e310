"""Embeddings, the reranker and the System One filter."""

import asyncio
import json
import os
import socket
import sys

import numpy as np
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from bot.i18n import UserError
from bot.llm import system_one
from bot.metering.account import Account, Bill
from bot.recall.errors import EmbeddingError
from tests.harness import API_KEY, LIN, TAVERN, free_port, until
from tests.rig import judges as rig
from tests.support.recalling import (
    SMALL_TALK,
    note_written,
    search,
    story_id,
    texts,
    unasked,
    write,
)

HOUND, SILVER, BRASS = "My hound is sick.", "The silver key is lost.", "A key change in the song."


@pytest.fixture
async def judges():
    async with rig.Judges() as server:
        yield server


@pytest.fixture
def begin(home, game):
    async def begin(*said, **settings):
        home.configure(model={"context_tokens": 3000}, **settings)
        home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
        await game.start()
        await game.rp("use ann")
        await write(game, *said)

    return begin


@pytest.fixture
def endpoint(judges):
    return {"base_url": f"{judges.url}/v1", "name": "small", "api_key_env": "MODEL_API_KEY"}


@pytest.fixture
def remote(judges):
    named = {"base_url": judges.url, "name": "jev", "api_key_env": "MODEL_API_KEY"}
    return named | {"context_tokens": 4096}


async def test_meaning_is_found_and_each_text_is_embedded_once(
    engine, begin, endpoint, judges, game
):
    await begin(*SMALL_TALK[:30], HOUND, embedding=endpoint | {"query_prefix": "query:"})
    await game.say("A vessel sank.", id="edited")
    assert (await texts(game, "dog"))[0] == HOUND and judges.keys == {f"Bearer {API_KEY}"}
    await game.start()
    await game.stage.revise(TAVERN, "edited", "All is well.")
    judges.requests.clear()
    assert (await texts(game, "puppy"))[0] == HOUND
    assert judges.embedded == ["query: puppy", "Lin: All is well."]
    assert "Waiting to be embedded: 0" in await game.rp("memory stats")


async def test_no_turn_waits_for_embeddings_unless_told_to(begin, endpoint, judges, game):
    await begin(HOUND, SILVER, *SMALL_TALK * 2, embedding=endpoint)
    judges.held = asyncio.Event()
    note_written(game)
    await until(lambda: judges.embedded)
    assert SILVER in await unasked(game, "the silver key") and await unasked(game, "my dog") == ""
    judges.held.set()
    await begin(recall={"unasked_wait_seconds": 10})
    assert HOUND in await unasked(game, "my dog")


async def test_a_remark_goes_by_its_meaning_and_a_question_by_its_words(begin, endpoint, game):
    await begin(*SMALL_TALK[:20], HOUND, *SMALL_TALK[:20], SILVER, embedding=endpoint)
    assert (await texts(game, "Who lost the silver key, the puppy?"))[0] == SILVER
    remark = "That puppy next door lost me my sleep, barking at the silver moon."
    assert (await texts(game, remark))[0] == HOUND


async def test_play_goes_on_while_a_search_waits(begin, endpoint, judges, game):
    await begin(*SMALL_TALK[:5], HOUND, embedding=endpoint)
    judges.held = asyncio.Event()
    searching = asyncio.create_task(game.post("/rp recall dog"))
    await until(lambda: judges.embedded)
    assert await game.say("Ann, hello") == ["Reply 1."]
    judges.held.set()
    await searching
    assert HOUND in game.shown[-1]


async def test_another_model_or_dimension_is_embedded_anew(
    engine, home, begin, endpoint, judges, game
):
    await begin(*SMALL_TALK[:9], HOUND, embedding=endpoint)

    async def stored():
        assert (await texts(game, "dog"))[0] == HOUND
        return home.query("SELECT DISTINCT model, length(vector) FROM vectors")

    ((first, _),) = await stored()
    for judges.dimensions in (12, 6):
        assert await stored() == [(first, 2 * judges.dimensions)]
        await game.start()
    await begin(embedding={"name": "large"})
    ((second, _),) = await stored()
    await game.stage.services.recall.drop(story_id(game))
    assert second != first and home.query("SELECT * FROM vectors") == []


@pytest.mark.parametrize("failure", [401, 400, web.Response(body=b'{"data": [{}]}')])
async def test_a_failing_endpoint_leaves_words_and_is_tried_later(
    begin, endpoint, judges, game, failure
):
    await begin(*SMALL_TALK[:9], HOUND, embedding=endpoint)
    judges.failure = failure
    for _ in range(2):
        answer = await game.rp("recall hound")
        assert HOUND in answer and "embedding model failed" in answer
    assert len(judges.requests) == 1
    judges.failure = None
    (await game.stage.services.recall.engine()).meanings.failures.expire(float("inf"))
    assert HOUND in await game.rp("recall dog")


async def test_a_refused_text_does_not_hold_up_the_others(begin, endpoint, judges, game):
    judges.refused_word = "rude"
    await begin(*SMALL_TALK[:9], HOUND, "something rude", embedding=endpoint)
    found = await search(game, "dog")
    assert found.hits[0].document.text == HOUND and found.notes == []
    assert (await texts(game, "rude"))[0] == "something rude"


async def test_named_embedders_cache_count_and_explain(engine, begin, endpoint, judges, game):
    await begin(embeddings={"big": endpoint | {"batch_size": 2, "dimensions": 8}})
    recall, account = game.stage.services.recall, Account(TAVERN.server, bill=Bill())
    for name, advice in (("", "should add `embedding`"), ("huge", "under `embeddings`: big")):
        with pytest.raises(EmbeddingError, match=advice):
            recall.embedder(name)
    for _ in range(2):
        rows = await recall.embedder("big").embed(["dog", "ship", "", "hound", "dog"], "s", account)
        assert np.allclose(rows @ rows[0], [1, 0, 0.07, 1, 1], atol=0.02)
    assert [body["dimensions"] for body in judges.sent_to("embeddings")] == [8, 8]
    assert (account.bill.calls, account.bill.input) == (2, 14)
    judges.failure = 401
    with pytest.raises(EmbeddingError, match="refused the API key"):
        await recall.embedder("big").embed(["new"], "s", account)


@pytest.mark.parametrize(
    "name", ["Xenova/all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L6-v2"]
)
async def test_real_local_models_as_onnx_and_as_safetensors(begin, game, name):
    pytest.importorskip("onnxruntime")
    reranker = "cross-encoder/ms-marco-MiniLM-L6-v2"
    await begin(*SMALL_TALK[:9], HOUND, embedding={"name": name}, recall={"reranker": reranker})
    recall = game.stage.services.recall
    try:
        pair = ["That is a happy person", "That is a happy dog"]
        person, dog = await recall.embedder().embed(pair, "s", Account())
    except EmbeddingError as error:
        pytest.skip(str(error))
    assert person @ dog == pytest.approx(0.695, abs=0.03)  # The same by either runtime.
    found = await search(game, "Which pet needs a vet?")
    assert found.hits[0].document.text == HOUND and found.notes == []
    answers = ["Berlin has 3.5 million inhabitants.", "Berlin is known for its museums."]
    right, wrong = await (await recall.engine()).reranker.score(
        "How many people live in Berlin?", answers
    )
    assert right > 5 > 0 > wrong


async def test_a_folder_without_a_model_is_said_to_be(home, begin, game, caplog):
    pytest.importorskip("onnxruntime")
    home.write("empty/notes.txt", "")
    await begin(HOUND, embedding={"name": "empty"}, recall={"reranker": "empty"})
    answer = await game.rp("recall hound")
    assert HOUND in answer and "embedding model failed" in answer and "reranker failed" in answer
    assert "cannot be loaded" in caplog.text and "model.safetensors" in caplog.text


async def test_the_filter_keeps_a_half_and_shows_what_it_dropped(begin, remote, judges, game):
    long = f"{'Many keys. ' * 200}One is silver."
    await begin(SILVER, long, *SMALL_TALK * 2, recall={"filter": remote, "limit": 3})
    await write(game, *SMALL_TALK[:3])
    await game.say(BRASS, id="brass")
    assert SILVER in await unasked(game, "lost?") and judges.requests == []
    assert set(await texts(game, "Which key, or which change?")) == {SILVER, long}
    first = judges.sent_to("systemone")[0]
    assert first["model"] == "jev" and first["state"]["userQuestion"].startswith("Which key")
    assert judges.keys == {f"Bearer {API_KEY}"}
    assert f"{BRASS} (0.49)" in await game.rp("memory filtered")
    assert "Dropped by the relevance filter" in await game.rp("recall key change", by=LIN)
    await game.stage.revise(TAVERN, "brass", "")
    assert "song" not in await game.rp("memory filtered")


@pytest.mark.parametrize(
    "failure", [500, web.Response(body=b'{"answers": {"item_0": {"noul": 2}}}')]
)
async def test_a_failed_filter_says_so_and_is_tried_later(begin, remote, judges, game, failure):
    await begin(SILVER, BRASS, recall={"filter": remote})
    judges.failure = failure
    for _ in range(2):
        answer = await game.rp("recall key")
        assert BRASS in answer and "unfiltered" in answer and len(judges.requests) == 1
    await begin(recall={"filter": remote | {"retry_seconds": 0, "context_tokens": 1100}})
    assert "unfiltered" in await game.rp("recall key")
    judges.failure = None
    assert BRASS not in await game.rp("recall key")
    judges.requests.clear()
    assert "leaves no room" in await game.rp(f"recall {'key ' * 40}") and judges.requests == []


@given(
    st.lists(st.text('a 林"\n😀', min_size=1), max_size=5),
    st.integers(1, 300),
    st.integers(1040, 40000),
)
def test_requests_keep_to_the_budget_and_lose_nothing(parts, repeats, context):
    passages, sent = [part * repeats for part in parts] * 9, []

    async def ask(request):
        sent.append(request)
        return {"answers": {key: {"noul": 1} for key in request["questions"]}}

    assert asyncio.run(system_one.relevance(ask, context, "谁？", passages)) == [1] * len(passages)
    segments = []
    for request in sent:
        size = len(json.dumps(request, ensure_ascii=False, separators=(",", ":")).encode())
        assert size <= context - 256 - len("谁？".encode())
        assert (
            list(request["questions"])
            == [f"item_{n}" for n in range(len(request["questions"]))][:64]
        )
        segments += [
            item["instructions"].split("\n", 2)[2] for item in request["questions"].values()
        ]
    assert "".join(segments) == "".join(passages)
    assert all(len(segment.encode()) <= 1024 for segment in segments)


async def test_a_running_ollama_is_checked_and_given_the_model(begin, judges, game):
    managed = {"base_url": judges.url, "manage_ollama": True, "retry_seconds": 0}
    await begin(SILVER, BRASS, recall={"filter": managed | {"context_tokens": 9000}})
    judges.version = "0.34.9"
    assert "unfiltered" in await game.rp("recall key") and not judges.sent_to("pull")
    judges.version, judges.parameters = "0.100.0", "stop x"
    assert "unfiltered" in await game.rp("recall key")
    judges.parameters = "num_ctx 1100"
    assert await texts(game, "key") == [SILVER] and judges.keys == {"Bearer ollama"}
    assert judges.sent_to("pull")[-1] == {"model": "nimble", "stream": False}
    assert "leaves no room" in await game.rp(f"recall {'key ' * 40}")
    stats = await game.rp("memory stats")
    assert "filter=on (nimble) · Obsidian=off · manageOllama=on" in stats
    assert "local-placeholder" in stats and "127.0.0.1" not in stats


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
async def test_ollama_is_started_and_stopped(home, begin, game, monkeypatch):
    port = free_port()
    monkeypatch.setenv("PATH", str(home.folder))
    managed = {"base_url": f"http://127.0.0.1:{port}", "manage_ollama": True, "retry_seconds": 0}
    await begin(SILVER, BRASS, recall={"filter": managed})
    assert "unfiltered" in await game.rp("recall key")
    home.write("ollama", f'#!/bin/sh\nexec "{sys.executable}" -P "{rig.__file__}"\n').chmod(0o755)
    assert await texts(game, "key") == [SILVER]
    await game.stop()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"embedding": {"base_url": "http://x.invalid"}}, "Add `name`"),
        ({"embedding": {"name": "a/b", "api_key_env": "UNSET"}}, "UNSET is not set"),
        ({"recall": {"obsidian_vault": "nowhere"}}, "not a folder"),
        ({"recall": {"filter": {"base_url": "http://x.invalid"}}}, "name, api_key_env, context_t"),
        ({"recall": {"filter": {"base_url": "http://x.invalid/v1/systemone"}}}, "without /v1"),
        ({"recall": {"filter": {"base_url": "http://x.invalid", "manage_ollama": 1}}}, "machine"),
    ],
)
async def test_bad_settings_stop_the_start(home, game, settings, advice):
    home.configure(**settings)
    with pytest.raises(UserError, match=advice):
        await game.start()
