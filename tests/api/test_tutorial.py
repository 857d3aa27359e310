"""The tutorials' chats, played line by line through a real process."""

import re

from bot.commands.parser import is_command, parse
from tests.api.test_manual import examples
from tests.harness import until
from tests.support.proposals import change, evidence, finalized

GROUP = 700
_LINE = re.compile(r"^(\S+?)(?:: +|：)(.*(?:\n +.*)*)", re.MULTILINE)


def steps(page, people):
    """Gives each line that a person types, with the (speaker, text) of all that answers it."""
    found = []
    for speaker, text in _LINE.findall("".join(examples(page, "text"))):
        if speaker.startswith(people):
            found.append((speaker, text, []))
        else:
            found[-1][2].append((speaker, text))
    return found


def pieces(answers):
    """Gives what must be shown: all but the parts left out, and how the dice fell."""
    texts = (re.sub(r"(🎲.*→).*", r"\1", text) for _, text in answers)
    return [piece.strip() for text in texts for piece in re.split("[…\n]", text) if piece.strip()]


def script(model, typed, answers, bot, bookkeeping):
    """Has the model write the page's replies. A greeting is the card's, and not the model's."""
    if is_command(typed) and parse(typed).command.path == "use":
        return
    for speaker, text in answers:
        if speaker != bot:
            changes = [each for each in bookkeeping if each["evidence"][0]["quote"] in text]
            model.will(finalized(*changes, text=text))


async def expect(answers, shown):
    def missing():
        return [piece for piece in pieces(answers) if piece not in shown()]

    try:
        await until(lambda: not missing())
    except TimeoutError:
        raise AssertionError(f"{missing()} is not in:\n{shown()}") from None


def payment(money, payer, receiver, quote):
    return change(money, 2, op="remove", subject=payer, to=receiver, evidence=evidence(quote))


async def test_the_english_tutorial_plays_as_written_on_discord(discord, server, model):
    people = {"Gwen": discord.moderator, "Lin": discord.add_player("Lin")}
    discord.moderator.name = "Gwen"
    channel = discord.channels[1]
    bookkeeping = [
        payment("inventory.gold", "Wren", "Mira", "She sweeps the two coins"),
        change("relationship.Wren.trust", 2, evidence=evidence("You're the first who has offered")),
    ]
    await server.start()
    await discord.ready()

    def shown():
        return "\n".join(message.text for message in discord.everything(channel))

    for speaker, typed, answers in steps("tutorial.md", tuple(people)):
        script(model, typed, answers, "Bot", bookkeeping)
        if typed == "(presses Accept)":
            await discord.click(discord.messages(channel)[-1], people[speaker], "Accept")
        elif is_command(typed):
            asked = parse(typed)
            path = f"rp {asked.command.path}"
            await discord.slash(channel, people[speaker], path, **asked.values)
        else:
            await discord.say(channel, people[speaker], typed)
        await expect(answers, shown)


async def test_the_chinese_tutorial_plays_as_written_on_qq(home, qq, server, model):
    home.configure(language="zh")
    qq.world.names.update({1: "群主", 2: "小林"})
    bookkeeping = [
        payment("inventory.金币", "阿青", "爱丽丝", "她把两枚金币收进袖口"),
        change("relationship.阿青.信任", 2, evidence=evidence("你是第一个信我的人")),
    ]
    await server.start()
    await qq.connect()

    for speaker, typed, answers in steps("tutorial.zh.md", ("群主", "小林")):
        script(model, typed, answers, "机器人", bookkeeping)
        before = len(qq.sent)
        if speaker == "群主":
            await qq.group_message(GROUP, 1, typed, role="owner")
        elif speaker == "小林":
            await qq.group_message(GROUP, 2, typed)
        else:
            await qq.private_message(2, typed)
        await expect(answers, lambda start=before: "\n".join(s.text for s in qq.sent[start:]))
