"""Playing a short scripted scene in a scratch home: a haircut, a payment, a restart, a question."""

import contextlib
import dataclasses
import tempfile
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from bot.api import OPERATOR, Channel, Fact, local_place
from bot.api.home import LocalPlatform
from bot.api.wiring import open_services
from bot.app.doctor.findings import because
from bot.chat import Person
from bot.i18n import Text, UserError
from bot.library.catalog import Library
from bot.llm.model import ModelInfo
from bot.metering.account import Bill
from bot.play.stage import Stage
from bot.settings import Settings
from bot.settings.home import Home
from bot.settings.models import DEFAULT, ModelSettings, StateMode
from bot.story.books import AuditLine
from bot.story.records import Issue

PERSONA = "innkeeper"
INNKEEPERS_COINS, GUESTS_COINS, PAYMENT = 5, 20, 3
_PLACE = local_place("doctor")
GUEST = "api:guest"

Facts = dict[str, dict[str, Fact]]  # By subject, and then by path.


@dataclass(frozen=True)
class Turn:
    reply: str
    seconds: float  # With its facts.
    bill: Bill
    audit: AuditLine | None  # How its facts were come by. None where they are not recorded.
    issues: tuple[Issue, ...]
    trouble: Text | None  # Why a request after the reply failed.
    facts: Facts  # Once a moderator has accepted whatever waited.


@dataclass
class Scene:
    """It is filled in as it is played, so a scene that fails still tells of its earlier turns."""

    settings: ModelSettings
    info: ModelInfo = field(init=False)
    state_mode: StateMode = field(init=False)
    turns: list[Turn] = field(default_factory=list)
    facts_after_restart: Facts = field(default_factory=dict)
    lessons: dict[str, Text] = field(default_factory=dict)

    async def play(self, home: Home, weights: Path | None) -> AsyncIterator[Turn]:
        """Gives each turn as it ends. Raises UserError for a turn that gets no reply."""
        with tempfile.TemporaryDirectory(prefix="talekeep-doctor-") as folder:
            scratch = _scratch_home(home, Path(folder), self.settings)
            async with self._opened(scratch, weights) as table:
                await table.moderator.story.use(PERSONA)
                yield await self._turn(table, "haircut")
                for subject, coins in ((PERSONA, INNKEEPERS_COINS), (GUEST, GUESTS_COINS)):
                    path = f"/inventory/{table.words('coins')}"
                    await table.moderator.facts.set(
                        {"subject": subject, "path": path, "value": coins}
                    )
                yield await self._turn(table, "payment")
            async with self._opened(scratch, weights) as table:
                self.facts_after_restart = (await table.moderator.facts.sheet()).facts
                yield await self._turn(table, "question")

    @contextlib.asynccontextmanager
    async def _opened(self, home: Home, weights: Path | None) -> AsyncIterator["_Table"]:
        async with open_services(home, Library(home.folder), weights) as services:
            self.info, self.state_mode = services.traits().info, services.traits().state_mode
            stage = Stage(services)
            stage.attach(LocalPlatform())
            try:
                yield _Table(stage)
            finally:
                await stage.close()
                learnt = services.meter.endpoints[DEFAULT].client.lessons.known_in(_PLACE.server)
                self.lessons |= {repr(lesson): lesson.text for lesson in learnt}

    async def _turn(self, table: "_Table", line: str) -> Turn:
        self.turns.append(turn := await table.play(line, len(self.turns) + 1))
        return turn


class _Table:
    def __init__(self, stage: Stage) -> None:
        self.moderator = Channel(stage, _PLACE, OPERATOR)
        self._guest = Channel(stage, _PLACE, Person(GUEST, self.words("guest")))
        self._bill = Bill()
        stage.services.meter.observers.append(lambda _account, _model, bill: self._bill.add(bill))

    def words(self, key: str) -> str:
        return Text(f"trial.{key}", coins=PAYMENT).render(self.moderator.language)

    async def play(self, line: str, number: int) -> Turn:
        moderator, started, self._bill = self.moderator, time.monotonic(), Bill()
        earlier = (await moderator.inspection.model()).last_failure
        replies = []
        with contextlib.suppress(UserError):  # A moderator's report says more than this does.
            replies = await self._guest.turns.say(self.words(line))
        seconds = time.monotonic() - started
        failure = (await moderator.inspection.model()).last_failure
        is_new = failure and failure is not earlier
        trouble = because(failure.advice, failure.detail) if failure and is_new else None
        if not (reply := "\n".join(each.text for each in replies).strip()):
            raise UserError("trial.no_reply", number=number, why=trouble or Text("trial.empty"))
        books = (await moderator.inspection.records()).books
        audit = next((each for each in books.audit if each.turn == number), None)
        issues = next((r.issues for r in books.recent.values() if r.turn_number == number), ())
        await moderator.reviews.decide(
            [each.id for each in await moderator.reviews.pending()], True
        )
        facts = (await moderator.facts.sheet()).facts
        return Turn(reply, seconds, self._bill, audit, issues, trouble, facts)


def _scratch_home(home: Home, folder: Path, model: ModelSettings) -> Home:
    """It has the one model and nothing else of the operator's: a fallback would hide a failure."""
    language = home.settings.language
    card = {
        "name": Text("trial.name").render(language),
        "language": language,
        "prompt": Text("trial.card").render(language),
    }
    (folder / "personas").mkdir()
    (folder / "personas" / f"{PERSONA}.yaml").write_text(yaml.safe_dump(card), "utf-8")
    settings = Settings(language=language, model=model.model_copy(update={"fallback": None}))
    return dataclasses.replace(home, folder=folder, settings=settings)
