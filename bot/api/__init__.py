"""Talekeep's Python interface. This package's names, and `bot.chat`, are what stays stable.

docs/api.md shows how to use it, and docs/plugins.md how to extend the bot with it.
"""

from bot.api.cast import CastMember, Character
from bot.api.catching_up import Happening, Missed, Quest
from bot.api.channel import Channel
from bot.api.characters import Taken
from bot.api.dissection import Dissection
from bot.api.drafts import Draft
from bot.api.editor import NotSaved, Rows
from bot.api.facts import Archive, Recorded, Sheet, TurnFacts
from bot.api.home import SharedLibrary, Talekeep, local_place, open_home
from bot.api.imports import Received
from bot.api.inspection import ModelReport, Records, Request
from bot.api.library import ListedPersona, Origin, Reloaded
from bot.api.operations import OPERATOR
from bot.api.personas import Profile, Prompts
from bot.api.plugins import Plugin, PromptContext, TextContext
from bot.api.presets import ChosenPreset, ListedPrompt
from bot.api.reading.posts import Post
from bot.api.reading.reader import Cover, Reader
from bot.api.reading.viewpoints import Figure
from bot.api.recall import IndexStats, Passage, Recalled
from bot.api.reviews import Decision, Preview
from bot.api.scenarios import Begun, OpenRole, Readiness
from bot.api.scripts import ListedScript, Unfolded
from bot.api.settings import Setting
from bot.api.shelves import Asset, Listing
from bot.api.simulation import Role, TickReport
from bot.api.stories import Copied, ListedStory
from bot.api.story import Exported, Message, Started, Status, Worlds
from bot.api.tree import TreeRow
from bot.api.trials import LoreReport, TrialChat, TrialLine, Verdict
from bot.api.turns import Omitted, Reworded, Swiped, Undone
from bot.api.usage import Spent, Standing
from bot.api.values import CardValues
from bot.api.whispers import Whispered
from bot.i18n import NotAllowed, Phrase, Text, UserError
from bot.library.editor.forms import Address, Box, Form, Gone
from bot.library.editor.inputs import Input
from bot.library.editor.parts import Row
from bot.library.players import PlayerCharacter
from bot.play.subscribers import Changed
from bot.play.turns.scheduler import TurnState
from bot.storage.database import StorageError
from bot.storage.recovery import Recovered
from bot.story.entries import CorruptStory
from bot.story.records import Change, Event, Lore, Memory, Review
from bot.story.rolls import Throw
from bot.story.state import Fact

__all__ = [
    "OPERATOR",
    "Address",
    "Archive",
    "Asset",
    "Begun",
    "Box",
    "CardValues",
    "CastMember",
    "Change",
    "Changed",
    "Channel",
    "Character",
    "ChosenPreset",
    "Copied",
    "CorruptStory",
    "Cover",
    "Decision",
    "Dissection",
    "Draft",
    "Event",
    "Exported",
    "Fact",
    "Figure",
    "Form",
    "Gone",
    "Happening",
    "IndexStats",
    "Input",
    "ListedPersona",
    "ListedPrompt",
    "ListedScript",
    "ListedStory",
    "Listing",
    "Lore",
    "LoreReport",
    "Memory",
    "Message",
    "Missed",
    "ModelReport",
    "NotAllowed",
    "NotSaved",
    "Omitted",
    "OpenRole",
    "Origin",
    "Passage",
    "Phrase",
    "PlayerCharacter",
    "Plugin",
    "Post",
    "Preview",
    "Profile",
    "PromptContext",
    "Prompts",
    "Quest",
    "Reader",
    "Readiness",
    "Recalled",
    "Received",
    "Recorded",
    "Records",
    "Recovered",
    "Reloaded",
    "Request",
    "Review",
    "Reworded",
    "Role",
    "Row",
    "Rows",
    "Setting",
    "SharedLibrary",
    "Sheet",
    "Spent",
    "Standing",
    "Started",
    "Status",
    "StorageError",
    "Swiped",
    "Taken",
    "Talekeep",
    "Text",
    "TextContext",
    "Throw",
    "TickReport",
    "TreeRow",
    "TrialChat",
    "TrialLine",
    "TurnFacts",
    "TurnState",
    "Undone",
    "Unfolded",
    "UserError",
    "Verdict",
    "Whispered",
    "Worlds",
    "local_place",
    "open_home",
]
