"""What a check finds, and how its failure becomes a finding too."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal

from bot.i18n import Text, UserError
from bot.llm.model import ModelError
from bot.settings.home import Home
from bot.text.clean import one_line

Level = Literal["fine", "note", "problem"]
Result = tuple[Level, Text]
Results = AsyncIterator[Result]


@dataclass(frozen=True)
class Finding:
    part: str  # As the settings name it.
    level: Level
    text: Text


async def findings_of(part: str, results: Results, seconds: float | None) -> AsyncIterator[Finding]:
    try:
        async with asyncio.timeout(seconds):
            async for level, text in results:
                yield Finding(part, level, text)
    except UserError as error:
        yield Finding(part, "problem", error.text)
    except ModelError as error:
        yield Finding(part, "problem", because(error.advice, error.detail or error.kind))
    except TimeoutError:
        yield Finding(part, "problem", Text("doctor.no_answer", seconds=seconds))
    except OSError as error:
        yield Finding(part, "problem", Text("setup.os_error", reason=error))


def because(advice: Text, detail: str) -> Text:
    return Text("doctor.because", text=advice, reason=one_line(detail, 300)) if detail else advice


def key_in(home: Home, variable: str | None) -> str:
    return home.secret(variable) if variable else ""
