"""A game in this process, on a platform that has pictures and voice."""

from bot.chat import Attached, Capabilities, Quote, Upload
from tests.harness import LIN, Game


def upload(data, name="map.png"):
    async def fetch(_):
        if isinstance(data, Exception):
            raise data
        return data

    return Upload(name, 0, fetch)


def attached(*files, kind="picture", label="[map.png]"):
    return tuple(Attached(kind, label, upload(data)) for data in files)


def quote_of(message_id, data, author="Lin"):
    return Quote(author, "[map.png]", False, message_id, attached=attached(data))


class MediaGame(Game):
    capabilities = Capabilities(draft_interval=0.0, pictures=True, recordings=True)

    def __init__(self, home):
        super().__init__(home)
        self.pictures, self.recordings = [], []

    async def deliver(self, message, progress):
        await super().deliver(message, progress)
        self.pictures += [message.picture.data] if message.picture else []
        self.recordings += [message.recording.data] if message.recording else []

    async def show(self, text, *files, by=LIN, **details):
        labelled = " ".join([text, *["[map.png]"] * len(files)]).strip()
        return await self.say(labelled, by, attached=attached(*files), **details)

    async def speak(self, data, by=LIN):
        return await self.say(
            "[voice]", by, attached=attached(data, kind="recording", label="[voice]")
        )
