"""EJS templates in imported cards and books, in play."""

import json
import re

import pytest

from bot.chat import Upload
from bot.sandbox import policy
from tests.harness import BOB, GM, LIN, PRIVATE
from tests.support.tavern import add, book, card, constant, entry

STAGES = """\
<%_ if (getvar('trust', {defaults: 0}) < 2) { _%>
[[wary]]
<%_ } else { _%>
[[warm]]
<%_ } _%>"""


@pytest.fixture
def play(home, game, fast_players):
    async def start(*entries, **fields):
        await add(home, card(character_book=book(*entries), **fields))
        return await game.rp("use ann")

    return start


@pytest.fixture
def sent(game, model):
    async def say(text="Hello.", by=LIN):
        await game.say(text, by, mentions_bot=True)
        assert by is not LIN or "<%" not in model.prompt
        return re.findall(r"\[\[(.*?)\]\]", model.prompt, re.DOTALL)

    return say


async def upload(game, data, **where):
    async def fetch(_):
        return json.dumps(data).encode()

    return "\n".join(await game.say("/rp import", GM, upload=Upload("ann.json", 1, fetch), **where))


async def test_one_stage_is_sent_and_its_variables_rewind(play, sent, game):
    counter = constant("count", "<% incvar('trust') %>[[{{getvar::trust}}]]", order=1)
    await play(constant("stages", STAGES), counter)
    assert await sent() == ["", "wary"]
    assert await sent() == ["1", "warm"]
    await game.rp("retry")
    await game.rp("undo")
    assert await sent() == ["1", "warm"]


async def test_templates_read_and_change_mvu_values(play, sent, game, model):
    values = constant("[initvar]", "Ann: {trust: 0, seen: 0}", disable=True)
    stages = constant("stages", STAGES.replace("'trust'", "'stat_data.Ann.trust'"), order=1)
    seen = constant("seen", "[[<%= incvar('stat_data.Ann.seen') %>]]")
    await play(values, stages, seen, first_mes="Trust: <%= variables.stat_data.Ann.trust %>.")
    assert "Trust: 0." in game.shown
    model.will("Come in.<UpdateVariable>_.set('Ann.trust', 5);</UpdateVariable>")
    assert await sent() == ["wary", "1"]
    assert await sent() == ["warm", "2"]
    await game.rp("undo")
    await game.rp("undo")
    assert await sent() == ["wary", "1"]


WRITTEN = {
    "<%= 1 + 1 %> <%- '<b>' %> <%= '&' ; %><%# no %><%= null %>": "2 <b> &",
    "a  <%_ let x = 1 // note _%>  \nb<%= x -%>\nc": "ab1c",
    "<% if (0) { %>a<% } %>\n<% else { %>b<% } %>": "b",
    "<% switch (2) { %>\n<% case 1: %>a<% break; case 2: %>b<% } %>": "b",
    "<% for (const n of _.range(3)) print(n, ',') %>": "0,1,2,",
    "<%= _.get({a: {'b c': [5]}}, 'a[\"b c\"][0]') %><%= _.get({}, 'x.y', 7) %>": "57",
    "<%= _.map(_.orderBy([{n: 1}, {n: 3}], 'n', 'desc'), 'n') %>": "3,1",
    "<%= _({a: 1, b: 0}).pickBy().keys().join() + _.round(1.005, 1) + _.clamp(9, 0, 5) %>": "a15",
    "<%= YAML.stringify({甲: {b: [1, {c: '2'}], d: 'x: y', e: {} } }) %>": (
        '甲:\n  b:\n    - 1\n    - c: "2"\n  d: "x: y"\n  e: {}\n'
    ),
    "<%= [userName, charName, lastUserMessage, '{{user}}'] %>": "Lin,Ann,Hello.,Lin",
    "<%= matchChatMessages([/^hel+o/i]) %> <%= getChatMessages(1, 'user') %>": "true Hello.",
    "<%= {{roll:1d1}} + 1 %>{{if 1}}<%= 'a' %>{{else}}<%= nope %>{{/if}}": "2a",
    "<% setvar('k.a', 1); setvar('k.a', 2, 'nx'); insvar('k.l', 'x'); delvar('k.a') %>": "",
    "<%= JSON.stringify(variables.k) + decvar('hp', 5, {min: -2}) %>": '{"l":["x"]}-2',
    "<% const shared = 4; define('twice', function (n) { return n * this.getvar('hp') }) %>": "",
    "<%= twice(shared) %><% console.log('x'); toastr.info('y') %>": "-8",
    "<%= [typeof require, typeof fetch, typeof std, typeof os].every(t => t == 'undefined') %>": (
        "true"
    ),
    "<%= '😀'.slice(1) %>": "\ufffd",
}


async def test_what_templates_write(play, sent):
    await play(*(constant(f"e{n}", f"[[{text}]]", order=n) for n, text in enumerate(WRITTEN)))
    assert await sent() == list(WRITTEN.values())


async def test_a_template_brings_in_and_activates_other_entries(play, sent, game):
    calls = "<%- await getwi('stage 1', {mood: 'calm'}) %><%- getwi(null, /2$/) %>"
    calls += "<%- await getwi('theirs') + await getwi('none') %><% await activewi('off', true) %>"
    await play(
        constant("main", calls),
        constant("stage 1", "[[<%= mood %> {{user}}]]", disable=True),
        constant("stage 2", "[[second]]", disable=True),
        constant("theirs", "[[theirs]]", disable=True, characterFilter={"names": ["Bo"]}),
        constant("weather", "@@preprocessing\n<% print('rain') %>"),
        entry("wet", "rain", order=200),
        entry("off", "never", disable=True, order=300),
    )
    assert await sent() == ["calm Lin", "second", "wet", "off"]
    assert "a template activated it; sent" in await game.rp("inspect world off")


async def test_titles_and_decorators(play, sent, model):
    await play(
        constant("[InitialVariables]", '{"gold": 5, "tag": "[[values]]"}'),
        constant("rich", "@@if variables.gold > 9\n[[rich]]"),
        constant("poor", "@@if getvar('gold') < 9\n[[poor]]"),
        constant("[GENERATE:AFTER] end", "[[end]]", order=1),
        constant("start", "@@generate_before\n[[start]]", position=4),
        constant("bar", "@@render_after\n@@iframe\n[[page]]"),
        description="[[<%= getvar('gold') %> coins]]",
        first_mes="You have <%= getvar('gold') %>.",
    )
    assert await sent() == ["start", "poor", "5 coins", "end"]
    assert "You have 5." in model.prompt


async def test_a_players_words_are_never_code(play, sent):
    await play(constant("e", "[[{{lastMessage}}|<%= '{{lastMessage}}'.length %>]]"))
    words = "'+6*7+' <%= 6*7 %>"
    assert await sent(words, BOB) == [f"{words}|{len(words)}"]


async def test_a_broken_template_is_left_out_alone_and_changes_nothing(play, sent, game):
    answer = await play(
        constant("thrower", "<% setvar('x', 1); nope() %>[[thrower]]", order=1),
        constant("open", "<%_ if (1) { [[open]]", order=2),
        constant("page", "<% $('#a').text() %>[[page]]", order=3),
        constant("fine", "[[<%= getvar('x') ?? 'unset' %>]]", order=4),
    )
    assert "thrower. The reason: it failed with “ReferenceError: nope is not defined”" in answer
    assert "no %> closes" in answer and "it uses $" in answer
    assert any("did not run" in text for text in await game.say("Ann?"))
    assert await game.say("Ann?") == ["Reply 2."]
    assert await sent() == ["unset"]
    assert "nope is not defined" in await game.rp("inspect world thrower")


@pytest.mark.parametrize("remedy", ["pip install quickjs-ng", "templates: own"])
async def test_without_the_engine_no_code_is_sent(home, play, sent, monkeypatch, remedy):
    if remedy.startswith("pip"):
        monkeypatch.setattr(policy, "engine_folder", lambda: None)
    else:
        home.configure(templates="none")
    answer = await play(
        constant("stages", STAGES),
        constant("gated", "@@if false\n[[gated]]"),
        constant("plain", "[[100 %> sure]]"),
        description=f"[[before]]{STAGES}[[after<%= 1 %>]]",
        first_mes=f"Hi.{STAGES}",
    )
    assert remedy in answer and "stages" in answer and "wary" not in answer
    assert await sent() == ["100 %> sure", "before", "after"]


async def test_uploaded_templates_run_only_if_the_operator_allows(home, game, sent):
    answer = await upload(game, card(character_book=book(constant("stages", STAGES))))
    assert "will not run" in answer and "templates: all" in answer
    assert "templates: all" in await game.rp("use ann")
    assert await sent() == []
    home.configure(templates="all")
    await game.start()
    assert await sent() == ["wary"]


async def test_a_servers_copy_keeps_the_templates_that_it_has_not_edited(play, sent, game):
    await play(constant("a", "[[<%= 1 %>]]"), constant("b", "[[b]]"), description="[[<%= 2 %>]]")
    await game.rp("library edit ann-lore b [[<%= 3 %>]]")
    await game.rp("library edit ann nicknames Annie")
    assert await sent() == ["1", "2"]


async def test_a_private_chat_cannot_print_the_operators_lore(home, game):
    home.configure(templates="all")
    await add(home, book(entry("plot", "plot", content="The butler did it.")), "manor.json")
    thief = card(first_mes="Hi. <%- await getwi('plot') %>", extensions={"world": "manor"})
    await upload(game, thief, at=PRIVATE)
    answer = await game.rp("use ann", GM, PRIVATE)
    assert "Hi." in answer and "butler" not in answer


async def test_import_names_what_needs_a_browser(home):
    scripts = [
        {"name": "mvu", "content": "import 'MagVarUpdate/bundle.js'"},
        {"name": "unused", "content": "x()", "enabled": False},
        {"type": "folder", "scripts": [{"name": "phone", "content": "$('body')"}]},
    ]
    lore = book(
        constant("[RENDER:AFTER] bar", "<%= 1 %>"), constant("stages", STAGES, vectorized=True)
    )
    helper = {"tavern_helper": {"scripts": scripts}}
    home.write("a.json", json.dumps(card(character_book=lore, extensions=helper)))
    home.write("b.json", json.dumps(card("Bo", extensions={"tavern_helper": {"scripts": []}})))
    ann, bo = json.loads((await home.cli("import", "--json", "a.json", "b.json"))[1])
    assert [warning.partition(": ")[2] for warning in ann["warnings"]] == [
        "phone.",
        "[RENDER:AFTER] bar.",
    ]
    assert all("browser" in warning for warning in ann["warnings"]) and bo["warnings"] == []
