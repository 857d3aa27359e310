"""What a table keeps from one prompt for the next. None of it is stored."""

from dataclasses import dataclass, field

from bot.prompt.builder import Prompt
from bot.prompt.scene import Memo

_MISSES_IN_A_ROW = 5
_RESTING_TURNS = 100


@dataclass
class ToolBackoff:
    """The finalize tool costs tokens on every request, so a model that keeps missing goes without.

    Players can make a model miss, so this is kept for one channel, and never for the model.
    """

    _misses: int = 0
    _resting: int = 0
    _was_refused: bool = False

    @property
    def worth_offering(self) -> bool:
        return not self._resting

    @property
    def takes_tools(self) -> bool:
        """Is False for a while after the provider has refused a request for having tools."""
        return not (self._resting and self._was_refused)

    def note(self, offered: bool, called: bool) -> None:
        if not offered:
            self._resting = max(0, self._resting - 1)
        elif called:
            self._misses = 0
        elif (misses := self._misses + 1) < _MISSES_IN_A_ROW:
            self._misses = misses
        else:
            self._rest(was_refused=False)

    def give_up(self) -> None:
        self._rest(was_refused=True)

    def _rest(self, was_refused: bool) -> None:
        """After the rest, one more miss is enough to begin another."""
        self._misses, self._resting = _MISSES_IN_A_ROW, _RESTING_TURNS
        self._was_refused = was_refused


@dataclass
class PromptMemory:
    last: Prompt | None = None
    windows: dict[str, int] = field(default_factory=dict)  # When each persona's last prompt began.
    rendered: Memo = field(default_factory=dict)
    # What each one's last prompt asked to have summarised, until a summary is begun for it.
    summaries_asked: dict[str, range] = field(default_factory=dict)
    _backoffs: dict[str, ToolBackoff] = field(default_factory=dict)  # By the operator's model.

    def backoff(self, model: str) -> ToolBackoff:
        return self._backoffs.setdefault(model, ToolBackoff())

    def note_sent(self, persona: str, prompt: Prompt) -> None:
        self.last, self.windows[persona] = prompt, prompt.starts_at
        self.summaries_asked[persona] = prompt.to_summarise

    def to_summarise(self, persona: str, covered: int) -> range:
        """Gives the times of what has left the persona's last prompt, or is about to.

        A prompt that was built before the newest summary came has asked for what is now done.
        """
        left, asked = range(covered + 1, self.windows[persona]), self.summaries_asked[persona]
        return asked if asked and asked.start == left.start else left

    def forget_last(self) -> None:
        self.last = None

    def forget_branch(self) -> None:
        self.last, self.windows, self.summaries_asked = None, {}, {}

    def forget_story(self) -> None:
        self.forget_branch()
        self.rendered = {}
