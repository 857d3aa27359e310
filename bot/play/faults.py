"""Faults that are not a player's, put into words for them."""

import logging

from bot.chat import Place
from bot.i18n import Text
from bot.metering.quota import QuotaReached
from bot.storage.database import DamagedDatabase, StorageError
from bot.story.entries import CorruptStory

log = logging.getLogger(__name__)


def explain(error: Exception, place: Place) -> Text:
    """Logs it too."""
    if isinstance(error, QuotaReached):
        return error.text
    expected = isinstance(error, StorageError | CorruptStory)
    log.error("%s: %s", place.channel, error, exc_info=None if expected else error)
    if isinstance(error, CorruptStory):
        return Text("play.story_damaged")
    if isinstance(error, DamagedDatabase):
        return Text("backup.needs_operator")
    return Text("play.not_saved" if expected else "play.internal_error")
