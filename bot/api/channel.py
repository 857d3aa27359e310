"""One channel as one person may use it."""

from bot.api.cast import Cast
from bot.api.catching_up import CatchingUp
from bot.api.characters import Characters
from bot.api.dice import Dice
from bot.api.directing import Directing
from bot.api.drafts import Drafts
from bot.api.drawing import Drawing
from bot.api.editor import Editor
from bot.api.facts import Facts
from bot.api.inspection import Inspection
from bot.api.library import Library
from bot.api.lore import GrownLore
from bot.api.memory import Memory
from bot.api.panel import Panel
from bot.api.personas import Personas
from bot.api.presets import Presets
from bot.api.reading import Reading
from bot.api.recall import Recall
from bot.api.repairs import Repairs
from bot.api.reviews import Reviews
from bot.api.scenarios import Scenarios
from bot.api.scripts import Scripts
from bot.api.settings import Settings
from bot.api.shelves import Shelves
from bot.api.simulation import Simulation
from bot.api.stories import Stories
from bot.api.story import Story
from bot.api.tree import Tree
from bot.api.trials import Trials
from bot.api.turn_order import TurnOrder
from bot.api.turns import Turns
from bot.api.values import Values
from bot.api.whispers import Whispers
from bot.chat import Person, Place
from bot.i18n import Language
from bot.play.stage import Stage


class Channel:
    """Every operation checks that this person may do it, and gives only what they may read."""

    def __init__(
        self, stage: Stage, place: Place, person: Person, language: Language | None = None
    ) -> None:
        self._stage, self._language = stage, language
        self.place, self.person = place, person
        asker = (stage, place, person, language)
        self.story = Story(*asker)
        self.stories = Stories(*asker)
        self.tree = Tree(*asker)
        self.reading = Reading(*asker)
        self.turns = Turns(*asker)
        self.whispers = Whispers(*asker)
        self.dice = Dice(*asker)
        self.directing = Directing(*asker)
        self.drawing = Drawing(*asker)
        self.order = TurnOrder(*asker)
        self.catching_up = CatchingUp(*asker)
        self.facts = Facts(*asker)
        self.lore = GrownLore(*asker)
        self.values = Values(*asker)
        self.reviews = Reviews(*asker)
        self.repairs = Repairs(*asker)
        self.cast = Cast(*asker)
        self.characters = Characters(*asker)
        self.personas = Personas(*asker)
        self.library = Library(*asker)
        self.shelves = Shelves(*asker)
        self.editor = Editor(*asker)
        self.trials = Trials(*asker)
        self.drafts = Drafts(*asker)
        self.settings = Settings(*asker)
        self.presets = Presets(*asker)
        self.scripts = Scripts(*asker)
        self.scenarios = Scenarios(*asker)
        self.simulation = Simulation(*asker)
        self.recall = Recall(*asker)
        self.memory = Memory(*asker)
        self.panel = Panel(*asker)
        self.inspection = Inspection(*asker)

    @property
    def language(self) -> Language:
        return self._language or self._stage.language_at(self.place)

    def at(self, place: Place) -> "Channel":
        """Gives another channel, where the person has only the rights of a player."""
        person = self.person if place == self.place else Person(self.person.id, self.person.name)
        return Channel(self._stage, place, person, self._language)
