"""The story's messages. In a window, they arrive once even if the bot is killed."""

from functools import partial

from bot.chat import Host, MediaRefused, Outgoing, Progress, Undeliverable
from bot.platforms.qq import markdown
from bot.platforms.qq.official.outbound import UNKNOWN_ID, Part, Sender, parts_of
from bot.platforms.qq.official.windows import Attempt, Window, Windows


class Letters:
    def __init__(self, stage: Host, windows: Windows, sender: Sender) -> None:
        self._host = stage
        self._windows = windows
        self._sender = sender

    async def deliver(self, message: Outgoing, progress: Progress) -> None:
        place, text = message.place, await markdown.text_of(message)
        parts = parts_of(text, message.actions, message.quiet, message.bubbles)
        if not (parts or message.media):
            for message_id in progress.ids:
                if not message_id.startswith(UNKNOWN_ID):
                    await self._sender.recall(place, message_id)
            progress.ids.clear()
        done, failure = list(progress.ids), None
        keys = [part.text for part in parts] + ([message.media.digest] if message.media else [])
        if 0 < len(done) <= len(keys) and (attempt := _marked(done[-1])):
            done.pop()
            self._windows.restore(place, attempt, keys[len(done)])
        while left := parts[len(done) :]:
            window = await self._window(message, left)
            language, note = self._host.language_at(place), partial(_mark, progress, done)
            try:
                if sent := await self._sender.send(place, window, left, language, note):
                    done.append(sent)
            except Undeliverable as error:  # The rest is still worth reading.
                failure = error
                done.append(UNKNOWN_ID)
            progress.ids[:] = done
            if len(done) < len(keys):
                await progress.save()
        if len(done) < len(keys):
            await self._media(message, keys[-1], progress, done)
        if failure:
            raise failure

    async def _media(
        self, message: Outgoing, key: str, progress: Progress, done: list[str]
    ) -> None:
        """It is left out rather than wait for a window, or take the last reply from the text."""
        place = message.place
        window = self._windows.find(place, message.reply_to, key)
        if not window or (window.replies_left == 1 and key not in window.unconfirmed):
            window = self._windows.unprompted(place)
        if not window:
            return
        language, note = self._host.language_at(place), partial(_mark, progress, done)
        try:
            part = Part(key, media=await self._sender.uploaded(place, message))
            sent = await self._sender.send(place, window, [part], language, note)
        except Undeliverable as error:
            progress.ids[:] = done
            raise MediaRefused(error) from None
        progress.ids[:] = [*done, sent] if sent else done

    async def _window(self, message: Outgoing, left: list[Part]) -> Window:
        """A window's last reply is kept for saying that more will follow, until that is certain."""
        place, text = message.place, left[0].text
        found = self._windows.find(place, message.reply_to, text)
        if not found or (found.replies_left == 1 < len(left) and text not in found.unconfirmed):
            found = self._windows.unprompted(place) or found
        return found or await self._windows.wait(place, message.reply_to, text)


async def _mark(progress: Progress, done: list[str], attempt: Attempt) -> None:
    """Saved in a part's place before it is posted, so that a restart repeats the same attempt."""
    progress.ids[:] = [*done, f"{UNKNOWN_ID} {attempt.sequence} {attempt.kind} {attempt.id}"]
    await progress.save()


def _marked(part: str) -> Attempt | None:
    match part.split(" ", 3):
        case [_, sequence, "msg_id" | "event_id" as kind, id]:
            return Attempt(kind, id, int(sequence))
    return None
