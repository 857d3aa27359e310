"""Having the scene, a character or a persona's portrait drawn."""

from bot.api.library import Library
from bot.api.operations import Operations
from bot.chat import Upload
from bot.i18n import UserError
from bot.llm.model import ModelError
from bot.play.intake import admission
from bot.play.media import drawing
from bot.play.media.drawing import DrawingJob
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.play.turns.jobs import run_job
from bot.play.turns.scheduler import Lane
from bot.text.clean import one_line

_LONGEST_WISH = 500


class Drawing(Operations):
    """Each picture counts as one of the moderator's turns."""

    async def scene(self, wish: str = "") -> None:
        """Waits for the picture, and posts it. A `wish` that is a character's name draws them."""

        async def prepare(table: Table) -> DrawingJob:
            _require_painter(table)
            if not table.platform.capabilities.pictures:
                raise UserError("media.no_pictures_here")
            if table.turns.is_running(Lane.DRAWING):
                raise UserError("media.still_drawing")
            job = DrawingJob(table, self._person, one_line(wish, _LONGEST_WISH))
            await admission.require(table, self._person)
            await table.services.meter.quota.require_for_media(table.place)
            return job

        table = await self._for_slow_work()
        if not await run_job(table, prepare):
            raise UserError("media.drawing_dropped")
        table.wake()

    async def portrait(self, persona: str, wish: str = "") -> bytes:
        """Makes it the card's portrait, in place of any other, and gives it as a JPEG."""
        _require_painter(table := await self._for_slow_work())
        library = Library(self._stage, self._place, self._person, self._chosen_language)
        card = await library.card(persona)
        commission = drawing.portrait(table, self._person, card, one_line(wish, _LONGEST_WISH))
        await admission.require(table, self._person)
        try:
            _, picture = await commission.painted()
        except ModelError as error:
            raise drawing.refusal(table, error) from None

        async def fetch(_: int) -> bytes:
            return picture.data

        await library.set_portrait(card.id, Upload("portrait.jpeg", 0, fetch))
        return picture.data


def _require_painter(table: ReadOnlyTable) -> None:
    if not table.services.settings.drawing:
        raise UserError("media.drawing_is_off")
