"""Plugins that work, that fail, and that overstep."""

import asyncio
import sys
from types import ModuleType

import pytest

from bot.api import Phrase, UserError, plugins
from tests.harness import GM, LIN
from tests.rig.model import Reply, Stream, ToolCall

ABOUT = Phrase("Try it", "试一试")
ANY_OBJECT = {"type": "object"}


@pytest.fixture
def install(home, game, tmp_path, monkeypatch):
    """Installs functions as plugins, by the metadata that pip would write, and starts play."""

    async def install(enabled=True, **entry_points):
        module = ModuleType("installed_plugins")
        vars(module).update(entry_points)
        monkeypatch.setitem(sys.modules, module.__name__, module)
        (info := tmp_path / "site/installed_plugins-1.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: installed-plugins\nVersion: 1")
        lines = (f"{name} = installed_plugins:{name}\n" for name in entry_points)
        (info / "entry_points.txt").write_text("[talekeep.plugins]\n" + "".join(lines))
        monkeypatch.syspath_prepend(info.parent)
        home.configure(plugins=list(entry_points) if enabled else [])
        home.write("personas/ann.yaml", "name: Ann\nmacros: true\nprompt: A baker. {{odd::x}}\n")
        await game.rp("use ann")

    return install


def fail(*_):
    raise RuntimeError("the plugin's own fault")


async def fail_later(*_):
    sys.exit("the plugin's own fault")


async def test_each_filter_changes_only_its_own_text(install, game, model):
    def marks(plugin):
        for point in ("input", "output", "prompt", "display"):
            plugin.add_filter(point, lambda text, _, point=point: f"{text} +{point}")

    await install(marks=marks)
    assert await game.say("Ann, hello") == ["Reply 1. +output +display"]
    await game.say("Ann, again")
    assert "Lin: Ann, hello +input +prompt\n" in model.prompt
    assert "Reply 1. +output +prompt\n" in model.prompt and "+display" not in model.prompt


async def test_a_draft_never_shows_what_a_filter_hides(install, game, model):
    await install(hides=lambda p: p.add_filter("display", lambda text, _: text.replace("7", "?")))
    model.will(Stream(["The code is 7, and it opens the cellar door. ", 0.2, "Go."]))
    await game.say("Ann, the code?")
    assert game.drafts and "7" not in "".join([*game.drafts, game.shown[-1]])


@pytest.mark.parametrize("where", ["system", "history", "notes"])
async def test_a_section_is_cut_to_its_size(install, game, model, where):
    def long(plugin):
        plugin.add_section("echo", lambda c: f"Heard {c.asked[:1]} " + "word " * 5000, where, 50)

    await install(long=long)
    await game.say("Ann, hello")
    assert "Heard ('Ann, hello',)" in model.prompt and 10 < model.prompt.count("word ") < 60
    assert ("Heard" in model.messages[0]["content"]) == (where == "system")


async def test_a_plugin_that_is_not_named_does_nothing(install, game, caplog):
    await install(enabled=False, broken=fail)
    assert await game.say("Ann, hello") == ["Reply 1."] and "own fault" not in caplog.text


async def test_one_that_fails_as_it_is_set_up_adds_nothing(install, game, caplog):
    def half(plugin):
        plugin.add_filter("display", lambda text, _: "half")
        plugin.add_macro("char", lambda _: "an impostor")

    await install(half=half, sound=lambda p: p.add_filter("display", lambda text, _: text + "!"))
    assert await game.say("Ann, hello") == ["Reply 1.!"]
    assert "half" in caplog.text and "the macro char is built in" in caplog.text


@pytest.mark.parametrize("fault", [fail, lambda *_: 7], ids=["raises", "no text"])
async def test_parts_that_fail_are_passed_over_and_logged_once(install, game, model, caplog, fault):
    def broken(plugin):
        for point in ("input", "output", "prompt", "display"):
            plugin.add_filter(point, fault)
        plugin.add_section("notes", fault)
        plugin.add_macro("odd", fault)
        plugin.add_tool("look", "Looks.", ANY_OBJECT, fail_later)
        plugin.add_command("story odd", fail_later, ABOUT)
        plugin.subscribe(fail)

    await install(broken=broken)
    model.will(Reply("", [ToolCall("look", {})]))
    assert await game.say("Ann, hello") == ["Reply 2."]
    assert "broken" in await game.rp("story odd")
    assert await game.say("Ann, again") == ["Reply 3."]
    assert "Lin: Ann, hello" in model.prompt and "{{odd::x}}" in model.prompt
    assert caplog.text.count("its input filter failed") == 1


async def test_a_tool_that_hangs_does_not_hold_the_reply(install, game, model, monkeypatch):
    monkeypatch.setattr(plugins, "TOOL_SECONDS", 0.05)
    await install(slow=lambda p: p.add_tool("look", "…", ANY_OBJECT, lambda *_: asyncio.sleep(99)))
    model.will(Reply("", [ToolCall("look", {})]))
    assert await game.say("Ann, hello") == ["Reply 2."]


async def test_a_tool_cannot_take_the_name_of_a_built_in_one(install, game, model):
    await install(rude=lambda p: p.add_tool("roleplay_finalize_turn", "…", ANY_OBJECT, fail_later))
    assert await game.say("Ann, hello") == ["Reply 1."]
    names = [tool["function"]["name"] for tool in model.requests[0].body["tools"]]
    assert names.count("roleplay_finalize_turn") == 1 and len(model.requests) == 1


async def test_a_command_has_the_rights_of_whoever_typed_it(install, game):
    async def waiting(channel, text):
        if text == "refuse":
            raise UserError("command.needs_moderator")
        return f"{len(await channel.reviews.pending())} for {channel.person.name} {text}"

    def commands(plugin):
        plugin.add_command("story waiting", waiting, ABOUT, alias="待办")
        plugin.add_command("story locked", fail_later, ABOUT, moderators_only=True)

    await install(commands=commands)
    assert await game.rp("story waiting right now", GM) == "0 for Gwen right now"
    assert await game.rp("故事 待办 现在", GM) == "0 for Gwen 现在"
    for line, person in [("waiting", LIN), ("locked", LIN), ("waiting refuse", GM)]:
        assert "moderator" in await game.rp(f"story {line}", person)
    assert "Try it" in await game.rp("help story")


async def test_a_command_cannot_replace_a_built_in_one(install, game, caplog):
    await install(rude=lambda plugin: plugin.add_command("story list", fail_later, ABOUT))
    assert "rude" not in await game.rp("story list") and "is left out" in caplog.text


@pytest.mark.parametrize("words", ["Give a number. Or two.", Phrase("Give a number. Or two.")])
async def test_a_command_refuses_in_its_own_words(install, game, words):
    async def refuse(*_):
        raise UserError(words)

    await install(strict=lambda plugin: plugin.add_command("story odd", refuse, ABOUT))
    assert await game.rp("story odd") == "Give a number. Or two."


async def test_a_cancelled_task_or_an_exit_of_its_own_is_a_plugins_fault(install, game, model):
    async def wait_in_vain(*_):
        (task := asyncio.create_task(asyncio.sleep(9))).cancel()
        await task

    def careless(plugin):
        plugin.add_tool("look", "Looks.", ANY_OBJECT, wait_in_vain)
        plugin.add_command("story odd", wait_in_vain, ABOUT)
        plugin.subscribe(sys.exit)

    await install(careless=careless)
    model.will(Reply("", [ToolCall("look", {})]))
    assert await game.say("Ann, hello") == ["Reply 2."]
    assert "careless" in await game.rp("story odd")


async def test_what_would_never_be_awaited_is_named_in_the_log(install, caplog):
    await install(eager=fail_later, listening=lambda plugin: plugin.subscribe(fail_later))
    assert caplog.text.count("is a plain function, not async") == 2
