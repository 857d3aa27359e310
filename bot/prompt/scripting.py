"""A scene's regex scripts, over the texts that are stored, shown and prompted."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

from bot import clock
from bot.library.entry import LoreEntry
from bot.library.macros import OUTLET, Macros
from bot.library.script_runner import Runner, undisguised
from bot.library.scripts import Script
from bot.prompt.placeholders import macros_for
from bot.prompt.scene import Scene
from bot.story.accounts import is_cue, is_post
from bot.story.audience import is_open
from bot.story.entries import Replied, Said
from bot.story.view import Line
from bot.text.html.tree import is_program

_CHANGEABLE_MACRO = re.compile(r"\{\{(?!(?:match|char|user)\}\})", re.IGNORECASE)
_OPENING_TAG = re.compile(r"<([^\W\d_][\w-]{0,60}+)>")
_STATUS_BAR = "<StatusPlaceHolderImpl/>"  # MVU ends each message so, for a script to replace.
_LATELY = 20  # Messages.
_MOST_TAGS = 200


class Scripting:
    """Is for one piece of work, such as a prompt or a draft, and has one allowance of time."""

    def __init__(self, scene: Scene, macros: Macros | None = None, user: str = "") -> None:
        self._scene = scene
        self._own = scene.scripts.get(scene.persona.id, ())
        self.macros = macros or macros_for(scene, clock.moment(), user)
        if not macros:  # Then its texts are for the channel, which must not be shown a whisper.
            self.macros.values = {**self.macros.values, **_last_open_words(scene)}
        self._runner = Runner(self._expand, scene.stopped_scripts)

    def posted(self, text: str, is_edit: bool) -> str:
        """A player's message is stored once for the whole cast, so all their scripts see it."""
        scripts = dict.fromkeys(each for own in self._scene.scripts.values() for each in own)
        return self._runner.run(scripts, text, "player", "store", is_edit=is_edit)

    @property
    def variables(self) -> dict[str, str | None]:
        """Gives those that its scripts have set."""
        changed = self.macros.changed.items()
        return {undisguised(key): text and undisguised(text) for key, text in changed}

    def stored(self, text: str, is_edit: bool = False, is_draft: bool = False) -> str:
        if text.endswith("…") and not (is_draft or is_edit):
            text = _with_blocks_closed(text, self._own)
        return self._runner.run(self._own, text, "reply", "store", None, is_edit, is_draft).strip()

    def shown(self, text: str, is_draft: bool = False, with_status_bar: bool = False) -> str:
        """A chat shows a message once, while it is the newest."""
        if with_status_bar and any(_STATUS_BAR[1:-2] in script.find for script in self._own):
            text += f"\n{_STATUS_BAR}"
        self.macros.seed = text[:200]  # So it reads the same each time that it is shown.
        return self._runner.run(self._own, text, "reply", "display", 0, is_draft=is_draft)

    def lacks_a_page(self, text: str) -> bool:
        """Says whether a browser would draw a page for it, of which a chat shows nothing."""
        self.shown(text)
        return self._runner.lacks_a_page or is_program(text)

    def hides(self, text: str) -> Callable[[str], bool]:
        """Gives a test for whether the display scripts take some words out of this text."""
        self._runner.hidden = stretches = list[str]()
        shown, hidden = self.shown(text), "\0".join(stretches)
        return lambda words: words in hidden and words not in shown

    def lore(self, entry: LoreEntry, text: str) -> str:
        depth = entry.depth if entry.position == "depth" else None
        return self._runner.run(self._own, text, "lore", "prompt", depth)

    def prompted(self, body: Said | Replied, depth: int) -> str:
        """A reply is in its own persona's format, and so passes that persona's scripts."""
        if isinstance(body, Replied):
            scripts = self._scene.scripts.get(body.persona, ())
            return self._runner.run(scripts, body.text, "reply", "prompt", depth).strip()
        if not is_post(body):
            return body.text
        values = self.macros.values
        self.macros.values = {**values, "user": self._scene.view.roster.label(body.speaker)}
        try:
            return self._runner.run(self._own, body.text, "player", "prompt", depth).strip()
        finally:
            self.macros.values = values

    def recalled(self, speaker: str, text: str) -> str:
        """Scripts for some depths only make room in the history, so they spare what is recalled."""
        scripts = self._scene.scripts.get(speaker, ())
        always = (each for each in scripts if not each.min_depth and each.max_depth is None)
        return self._runner.run(always, text, "reply", "prompt")

    def _expand(self, text: str) -> str:
        return OUTLET.sub("", self.macros.expand(text))


class PromptedHistory:
    """Gives messages as one prompt has them. The newest may read otherwise in the next."""

    def __init__(self, scene: Scene, scripting: Scripting) -> None:
        self._scripting = scripting
        scripts = [s for own in scene.scripts.values() for s in own if "prompt" in s.passes]
        self._is_changeable = any(_CHANGEABLE_MACRO.search(s.replace + s.find) for s in scripts)
        # From this depth on, the same scripts reach every message.
        limits = (max(s.min_depth, 0 if s.max_depth is None else s.max_depth + 1) for s in scripts)
        self._deep = min(max(limits, default=0), len(scene.view.history))
        said = (n for n in scene.witnessed() if scene.view.heard(n).text and not is_cue(n.body))
        self._depths = {line.entry.id: n for n, line in enumerate(islice(said, self._deep))}

    def is_settled(self, entry_id: str) -> bool:
        """Says whether the message will read the same in later prompts."""
        return not (self._is_changeable or entry_id in self._depths)

    def text(self, line: Line, body: Said | Replied) -> str:
        return self._scripting.prompted(body, self._depths.get(line.entry.id, self._deep))


def _last_open_words(scene: Scene) -> dict[str, str]:
    lately = islice(scene.witnessed(), _LATELY)
    heard = (scene.view.heard(line) for line in lately if is_open(line.entry.audience))
    bodies = [body for body in heard if body.text and not is_cue(body)]
    return {
        "lastmessage": next((body.text for body in bodies), ""),
        "lastusermessage": next((body.text for body in bodies if isinstance(body, Said)), ""),
        "lastcharmessage": next((body.text for body in bodies if isinstance(body, Replied)), ""),
    }


def _with_blocks_closed(text: str, scripts: Sequence[Script]) -> str:
    """A reply that is cut short inside a block would escape the script that hides the block."""
    finds = "\n".join(script.find for script in scripts).replace("\\", "").lower()
    names = dict.fromkeys(found[1] for found in islice(_OPENING_TAG.finditer(text), _MOST_TAGS))
    unclosed = (name for name in names if text.rfind(f"</{name}>") < text.rfind(f"<{name}>"))
    return text + "".join([f"</{name}>" for name in unclosed if f"</{name.lower()}" in finds][::-1])
