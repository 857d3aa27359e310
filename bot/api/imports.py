"""Importing into the home's own library, as `talekeep import` does, and reading any outcome."""

from bot.api.operations import require_operator
from bot.chat import Person
from bot.i18n import Language, UserError
from bot.play.stage import Stage
from bot.transfer import jobs
from bot.transfer.batch import OnProgress
from bot.transfer.outcome import Outcome
from bot.transfer.report import state_of
from bot.transfer.unpacking import Received

__all__ = ["Imports", "Outcome", "Received", "state_of"]


class Imports:
    def __init__(self, stage: Stage, person: Person) -> None:
        require_operator(person)
        self._services = stage.services

    async def into_home(
        self, files: Received, language: Language, progress: OnProgress = lambda *_: None
    ) -> list[Outcome]:
        """Every server can use what is imported here. Chats become the terminal's stories."""
        if outcomes := await jobs.import_into_home(self._services, language, files, progress):
            return outcomes
        raise UserError("transfer.nothing_found")
