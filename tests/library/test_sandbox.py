"""Templates that loop, recurse or grow, and the process that they are kept in."""

import asyncio
import sys
from functools import partial

import psutil
import pytest

from bot.sandbox import process
from bot.sandbox.pool import Sandbox
from bot.sandbox.process import Process
from tests.harness import CELLAR, GM, TAVERN, until
from tests.support.tavern import add, book, card, constant, entry

RUNAWAYS = {
    "loop": ("<% for (;;) { try { while (true); } catch {} } %>", "ran for over"),
    "promises": ("<% for (;;) await 0 %>", "ran for over"),
    "pattern": ("<%= /(a+)+$/.test('a'.repeat(50) + 'b') %>", "ran for over"),
    "recursion": ("<% function f() { f() } f() %>", "calls itself"),
    "inclusion": ("<%- await getwi('inclusion') %>", "stopped"),
    "memory": ("<% const all = []; for (;;) all.push(new ArrayBuffer(2 ** 23)) %>", "memory"),
    "doubling": ("<% let s = 'x'; for (;;) s += s %>", "memory"),
    "output": ("<% for (;;) { %>So many words, again and again. <% } %>", "wrote over"),
    "waiting": ("<% await new Promise(() => {}) %>", "never happens"),
}


def children():
    mine = psutil.Process().children()
    return [each for each in mine if "child.py" in " ".join(each.cmdline())]


def has_ended(child):
    try:
        # Its first thread is a zombie before the engine's has gone.
        return child.status() == psutil.STATUS_ZOMBIE and child.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


async def test_runaways_are_stopped_and_the_rest_is_sent(home, game, model, fast_players):
    bad = [entry(name, name) | {"content": f"[[bad]]{it[0]}"} for name, it in RUNAWAYS.items()]
    good = entry("good", "go", content="<%= 6 * 7 %>", order=1)
    await add(home, card(character_book=book(*bad, good)))
    await game.rp("use ann")
    for name, (_, reason) in RUNAWAYS.items():
        await game.say(f"Ann, go: {name}")
        assert "[[good]] 42" in model.prompt and "[[bad]]" not in model.prompt
        assert reason in await game.rp(f"inspect world {name}")


async def test_other_channels_play_on_and_a_runaway_is_not_run_again(home, game, monkeypatch):
    await add(home, card(character_book=book(entry("spin", "spin", content="<% for (;;); %>"))))
    await game.rp("use ann")
    await game.rp("use default", GM, CELLAR)
    run, runs, released = Process.run, [], asyncio.Event()
    loop = asyncio.get_running_loop()

    def held(*arguments):
        runs.append(arguments)
        asyncio.run_coroutine_threadsafe(released.wait(), loop).result(20)
        return run(*arguments)

    monkeypatch.setattr(Process, "run", held)
    spinning = asyncio.create_task(game.say("Ann, spin."))
    await until(lambda: runs)
    assert await game.say("Hello?", at=CELLAR, mentions_bot=True) == ["Reply 1."]
    released.set()
    assert "Reply 2." in await spinning
    assert await game.say("Ann, spin.", at=TAVERN) == ["Reply 3."] and len(runs) == 1


async def test_a_real_bot_stops_a_runaway_and_leaves_no_process_when_killed(home, qq, server):
    await add(home, card(character_book=book(entry("spin", "spin", content="<% for (;;); %>"))))
    await server.start()
    await qq.connect()
    await qq.group_message(700, 1, "/rp use ann", role="owner")
    await qq.next_in_group(700)
    await qq.group_message(700, 2, "Ann, spin.")
    await until(lambda: "Reply 1." in qq.texts(700))
    assert any("did not run" in text for text in qq.texts(700))
    (child,) = psutil.Process(server.process.pid).children()
    await server.kill()
    await until(lambda: has_ended(child))


async def test_only_a_template_starts_a_process_and_it_is_replaced_and_ended(home, game, model):
    count = "[[<%= globalThis.seen = (globalThis.seen ?? 0) + 1 %>]]"
    lore = book(constant("plain", "Plain."), entry("count", "count") | {"content": count})
    await add(home, card(character_book=lore))
    await game.rp("use ann")
    await game.say("Ann?")
    assert children() == []
    for is_killed in (False, True, False):
        await game.say("Ann, count.")
        assert "[[1]]" in model.prompt  # Nothing is left over from another prompt.
        (child,) = children()
        if is_killed:
            child.kill()
            await until(partial(has_ended, child))
    await game.stop()
    assert children() == []


@pytest.mark.skipif(sys.platform != "linux", reason="reads another process's limits")
def test_the_process_has_no_secrets_and_is_ended_when_it_is_stuck(monkeypatch):
    monkeypatch.setenv("MODEL_API_KEY", "secret")
    sandbox = Process()
    assert sandbox.run("", "'ready'", 1, True).value == "ready"
    (child,) = children()
    assert "MODEL_API_KEY" not in child.environ()
    assert child.rlimit(psutil.RLIMIT_NOFILE) == (0, 0)

    child.suspend()
    monkeypatch.setattr(process, "_WALL_SECONDS", 0)
    assert sandbox.run("", "''", 0.1, True).error == "interrupted"
    assert children() == []


async def test_a_busy_server_leaves_a_process_for_the_others():
    sandbox, released, loop = Sandbox(), asyncio.Event(), asyncio.get_running_loop()

    def busy(_):
        asyncio.run_coroutine_threadsafe(released.wait(), loop).result(20)

    flood = asyncio.gather(*(sandbox.run("loud", busy) for _ in range(5)))
    await asyncio.sleep(0)
    assert await asyncio.wait_for(sandbox.run("quiet", lambda _: "served"), 10) == "served"
    released.set()
    await flood
    await sandbox.aclose()
