"""An evening at a table, played before the panel is started, and ways to read its pages."""

import html
import re

from bot.chat import Person, Place
from tests.harness import Game
from tests.panel import rig
from tests.support.proposals import change, event, evidence, finalized

INN = Place("qq", rig.SERVER, rig.CHANNEL, "The Drowned Bell")
GWEN = Person(f"qq:{rig.GWEN}", "Gwen", moderator=True)
LIN = Person(f"qq:{rig.LIN}", "Lin")
WREN = Person("qq:3", "Wren")
AT = f"/channels/{rig.CHANNEL}"

WELCOME = (
    '*Mira wipes the counter twice before she answers.* "The lighthouse? Nobody has kept it since '
    'the wreck."\n\nShe slides a **brass key** across the wood. "Keep that in your pocket, Lin. '
    'I think I can trust you with it."'
)


class Evening(Game):
    """Plays in the panel's own group, so that a `talekeep` started later finds the story there."""

    name = "qq"

    def __init__(self, home, model):
        super().__init__(home)
        self._model = model

    async def turn(self, words, reply, *changes, by=LIN, at=INN, **lists):
        self._model.will(finalized(*changes, text=reply, **lists))
        await self.say(words, by, at)

    async def whisper(self, to, words, reply, *changes, by=LIN, **lists):
        self._model.will(finalized(*changes, text=reply, **lists))
        await self.rp(f"whisper {to} {words}", by)

    async def retry(self, reply, *changes):
        self._model.will(finalized(*changes, text=reply))
        await self.rp("retry")

    async def rp(self, command, by=GWEN, at=INN):
        return await super().rp(command, by, at)

    async def play_the_lighthouse(self):
        """Has a retry, a whisper, a latecomer, facts, and three items that wait."""
        await self.rp("use mira")
        await self.rp("state set Mira HP 14/20")
        await self.turn("Mira, who keeps the lighthouse?", "She shrugs, and says nothing.")
        await self.retry(
            WELCOME,
            quoted("inventory.brass key", True, "slides a brass key", op="add", subject="Lin"),
            quoted("relationship.Lin.trust", 2, "I think I can trust you with it"),
        )
        await self.rp("review accept all --yes")
        await self.whisper(
            "mira",
            "I am the smuggler they are looking for.",
            '"Then hide in the cellar," she breathes.',
            quoted("location", "the cellar", "hide in the cellar", subject="Lin"),
            quoted("knowledge.smuggler", "Lin is the smuggler", "Then hide"),
            events=[event("Lin confessed to smuggling.", evidence=evidence("hide in the cellar"))],
        )
        await self.rp("scene narrate Thunder rolls in from the marsh, and the lamps gutter.")
        await self.rp("cast add pip")
        bell = event("The drowned bell rang.", evidence=evidence("bell tolls"), importance=0.9)
        await self.turn(
            "Mira, I swear I will find your brother. What was that sound?",
            '*Far out on the flats, a bell tolls under the water.* Mira goes pale. "It only rings '
            'before a wreck." She looks at Wren for a long moment. "You are a liar, and I do not '
            'like you."',
            quoted("relationship.Wren.suspicion", "deep", "You are a liar, and I do not like you"),
            change(
                "goals.brother",
                "find Mira's brother",
                subject="Wren",
                evidence=evidence("I will find your brother", "user"),
                reason="Wren swore to it.",
            ),
            by=WREN,
            events=[bell],
        )


def quoted(target, value, quote, **fields):
    return change(target, value, evidence=evidence(quote), **fields)


def found(pattern, reply):
    return [html.unescape(each) for each in re.findall(pattern, reply.html, re.DOTALL)]


def marked(reply):
    return "".join(found(r"<mark>(.*?)</mark>", reply))


def link_to(words, reply):
    return found(rf'href="([^"#]*)[^"]*"[^>]*>[^<]*{words}', reply)[0]


def viewpoint_of(name, reply):
    return found(rf'<option value="(\d+)"[^>]*>{name}<', reply)[0]


def items_on(reply):
    """Gives what each item's checkbox would post."""
    return found(r'form="chosen" name="item" value="([^"]*)"', reply)
