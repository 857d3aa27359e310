import random

from bot.story.entries import Entry, Said
from bot.story.history import History, Line
from tests.harness import TAVERN
from tests.support.recalling import write


def line(seq):
    said = Said(speaker="test:1", name="Lin", text=f"雨 {seq}", message_id=str(seq))
    return Line(Entry(seq, None, f"id{seq}", seq * 10, None, said, "hash"), said)


def test_packed_or_not_it_behaves_as_a_list():
    chance, history, plain = random.Random(1), History(), []
    for seq in range(1500):
        place = len(plain) if chance.random() < 0.8 else chance.randint(0, len(plain))
        history.insert(place, line(seq))
        plain.insert(place, line(seq))
        if chance.random() < 0.1:
            history.pack()
        if chance.random() < 0.02:
            cut = chance.choice([slice(chance.randrange(30)), slice(-chance.randint(1, 40), None)])
            del history[cut], plain[cut]
    assert history.loose < 100 < len(history)
    assert list(history) == plain and history[:-9:-1] == plain[:-9:-1]
    assert history.ids == [each.entry.id for each in plain]
    assert list(history.times) == [each.entry.at for each in plain]


def test_a_copy_has_only_what_another_branch_shares():
    history = History(map(line, range(10, 100)))
    history.pack()
    copy = history.ending(list(range(40)))
    copy.insert(0, line(9))
    assert list(copy) == list(map(line, range(9, 40))) and len(history) == 90
    assert not history.ending([*range(30), 35]) and not history.ending([*range(40), 200])


async def test_a_rewind_leaves_the_history_that_a_restart_reads(fast_players, game):
    await game.rp("use mira")
    await write(game, *(f"Round {number}." for number in range(520)))
    for _ in range(2):
        await game.say("Mira?")
    await game.rp("undo")
    rewound = game.stage.table(TAVERN).story.view
    await game.start()
    async with game.stage.at(TAVERN) as table:
        assert rewound.checkpoint and table.story.view.history == rewound.history


async def test_a_packed_message_can_still_be_edited_and_is_prompted_as_after_a_restart(
    fast_players, home, game, model
):
    home.configure(time_injection=False)
    await game.rp("use mira")
    await game.post("The key is under the mat.")
    table = game.stage.table(TAVERN)
    first = table.story.view.history[-1].body.message_id
    for number in range(80):
        await game.say(f"Mira, {number}?")
    assert table.story.view.history.loose < 50 and "under the mat" in str(model.messages)
    await game.stage.revise(TAVERN, first, "The key is in the well.")
    await game.say("Mira?")
    before = model.messages
    assert "in the well" in str(before) and "under the mat" not in str(before)
    await game.start()
    await game.rp("retry")
    assert model.messages[:-1] == before[:-1]
    assert model.messages[-1]["content"].startswith(before[-1]["content"])
