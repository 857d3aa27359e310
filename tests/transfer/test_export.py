"""Stories leave as chats, logs, Markdown and pages."""

import io
import json
import random
import zipfile
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from bot.chat import File
from bot.i18n import UserError
from bot.storage import ledger
from bot.story.entries import Said, Written
from bot.story.records import Change
from bot.transfer.exporting import fitted
from tests.harness import BOB, TAVERN
from tests.support.proposals import change, event, finalized
from tests.support.story_files import bring, chat, replied, rows, said, spoken, take

FORMS = ("html", "markdown", "jsonl", "pi")
HOSTILE = (
    "<script>alert(1)</script> <img src=//x.invalid> ![a](http://x.invalid) {{7*7}} &lt;\n"
    "### Mira · 10:00\n===\n> - forged\n1984. A year\n[a]: http://x.invalid\n</style></div>"
)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def swiped(texts, chosen, **fields):
    infos = [
        {"send_date": f"June {n}, 2023 2:20pm", "extra": {"n": n}} for n in range(1, len(texts) + 1)
    ]
    swipes = {"swipes": texts, "swipe_id": chosen, "swipe_info": infos}
    return replied(texts[chosen], **infos[chosen], **swipes, **fields)


RICH = chat(
    swiped(["Evening.", "You again."], 1),
    said("Is the ferry running?", send_date=1687184400000, force_avatar="sam.png"),
    swiped(["No.", "", "No.", "At dawn."], 2, plugin={"deep": [1, None]}),
    swiped(["Aye.", "Nay."], 0, name="Tom", original_avatar="Tom.png"),
    replied("Rain falls.", "System", extra={"type": "narrator"}),
    said("ooc: hidden words", is_system=True),
    replied("Well?", extra={"reasoning": "hidden thoughts"}),
    variables={"gold": "hidden sum"},
    note_prompt="hidden note",
)


async def test_import_export_import_loses_nothing(engine, game):
    await bring(game, RICH)
    once = await take(game, "jsonl", secrets=True)
    for original, exported in zip(rows(RICH), rows(once), strict=True):
        assert original.items() <= exported.items()
    await bring(game, once, "again.jsonl")
    assert rows(await take(game, "jsonl", secrets=True)) == rows(once)
    await game.rp("story clone")
    assert rows(await take(game, "jsonl", secrets=True))[3]["plugin"] == {"deep": [1, None]}


async def test_a_pi_log_comes_back_with_its_speakers_and_branches(game):
    await bring(game, RICH)
    before, log = await spoken(game), await take(game, "pi", secrets=True)
    assert (await bring(game, log, "log.jsonl")).name == "chat"
    assert await spoken(game) == before and game.stage.table(TAVERN).card.id == "mira"
    assert rows(await take(game, "jsonl"))[3]["swipes"] == ["No.", "No.", "At dawn."]


@pytest.mark.parametrize("form", FORMS)
async def test_secrets_leave_only_when_asked_for(game, form):
    await bring(game, RICH)
    story = game.stage.table(TAVERN).story

    def whisper(connection):
        words = Said(speaker="s", name="Sam", text="hidden whisper", message_id="w")
        ledger.append(connection, story, words, audience=("mira",))
        moved = Change(subject="mira", op="replace", path="/location", value="hidden cove")
        commit = story.view.books.draft("c", "manual", [moved])
        ledger.append(connection, story, Written(commit=commit), audience=("mira",))
        aloud = words.model_copy(update={"text": "said aloud"})
        ledger.append(connection, story, aloud, audience=("*", "mira"))

    await game.stage.services.database.run(whisper)
    public, whole = await take(game, form), await take(game, form, secrets=True)
    assert b"said aloud" in public and b"hidden " not in public and b"hidden whisper" in whole
    assert (b"hidden cove" in whole) is (form in ("html", "markdown"))


@pytest.mark.parametrize("form", FORMS)
async def test_what_was_deleted_edited_or_undone_stays_out(game, form):
    await game.rp("use mira")
    await game.say("regretted", id="1")
    await game.say("Mira, mistyped", id="2")
    await game.say("Mira, taken back")
    await game.rp("undo")
    await game.say("Mira, instead")
    await game.stage.revise(TAVERN, "1", "")
    await game.stage.revise(TAVERN, "2", "Mira, mended")
    text = (await take(game, form, secrets=True)).decode()
    assert "mended" in text and "instead" in text
    assert not any(word in text for word in ("regretted", "mistyped", "taken back", "Reply 2"))


async def test_retries_are_swipes_even_with_talk_between(game):
    await game.rp("use mira")
    await game.say("Mira, hello")
    await game.say("aside", by=BOB)
    await game.rp("retry")
    await game.rp("swipe 1")
    _, _, _, reply, aside = rows(await take(game, "jsonl"))
    assert (reply["swipes"], reply["swipe_id"]) == (["Reply 1.", "Reply 2."], 0)
    assert (aside["name"], aside["is_user"], aside["mes"]) == ("Bob", True, "aside")


async def test_the_page_has_portraits_prose_and_the_history_of_the_state(
    keeping_state, game, model
):
    await game.rp("use mira")
    await game.rp("state set " + json.dumps({"path": "/location", "value": "quay"}))
    model.will(finalized(change("location", "cellar"), events=[event("Mira went below.")]))
    await game.say("Mira! *她笑了。*然后说“好”")
    source = (await take(game, "html")).decode()
    assert source.count("url(data:image/png;base64,") == source.count("url(") == 1
    assert "<em>她笑了。</em>然后说<q>“好”</q>" in source and "Mira went below." in source
    assert source.count("<del>quay</del> → <ins>cellar</ins>") == 2
    assert "> - Mira · location: quay → cellar" in (await take(game, "markdown")).decode()


async def test_everybodys_text_stays_text(game):
    name = '"><b>Sam</b>'
    await bring(game, chat(said(HOSTILE, name), replied("Hm.", name)), "<i>title.jsonl")
    page = Page((await take(game, "html")).decode())
    assert HOSTILE in page.text and name in page.text and "<i>title" in page.text
    assert not {"script", "img", "b", "i"} & set(page.tags)
    assert all(address.startswith(("#", "data:")) for address in page.addresses)
    page = Page(MarkdownIt().render((await take(game, "markdown")).decode()))
    assert HOSTILE in page.text and name in page.text
    assert [tag for tag in page.tags if tag != "br"] == ["h1", "h2", "h3", "p", "h3", "p"]


def test_a_file_too_large_for_its_platform_is_zipped_or_refused():
    packed = fitted(File("a.html", b"a" * 2**21), 1)
    assert packed.name == "a.html.zip"
    assert zipfile.ZipFile(io.BytesIO(packed.data)).read("a.html") == b"a" * 2**21
    with pytest.raises(UserError, match="talekeep export"):
        fitted(File("a.png", random.Random(0).randbytes(2**21)), 1)
