"""Reading an event may mean asking QQ, so it takes its place in the channel's queue unread."""

from nonebot.adapters import Event

from bot.chat import Event as Job
from bot.chat import Host, Place, Priority
from bot.commands import parser


class ChatQueues:
    def __init__(self, stage: Host) -> None:
        self._host = stage
        self._is_closed = False

    def add(self, place: Place, event: Event, job: Job) -> bool:
        """Gives False if too many are waiting there. The chat is then told that the bot is busy."""

        async def unless_closed() -> None:
            if not self._is_closed:
                await job()

        return self._host.enqueue(place, unless_closed, _priority(event))

    def start(self, place: Place, job: Job) -> None:
        self._host.run_beside(place, job)

    def close(self) -> None:
        """Drops the events that still wait, since QQ can no longer be asked about them."""
        self._is_closed = True


def _priority(event: Event) -> Priority:
    if event.get_type() != "message":
        return Priority.COMMAND
    if not parser.is_command(text := event.get_plaintext()):
        return Priority.TALK
    return Priority.SILENCING if parser.silences(text) else Priority.COMMAND
