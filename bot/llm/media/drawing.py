"""Drawing a picture, at an OpenAI-shaped endpoint or with the operator's ComfyUI workflow."""

import asyncio
import base64
import binascii
import json
import re
import secrets
from pathlib import Path
from typing import Any, Literal, Protocol
from urllib.parse import quote

from bot import backoff
from bot.i18n import UserError
from bot.llm.model import ModelError
from bot.llm.posting import JsonService
from bot.settings.home import read_file
from bot.settings.media import DrawingSettings

Shape = Literal["wide", "tall"]
Workflow = dict[str, dict[str, Any]]

_PLACEHOLDER = re.compile("%(prompt|negative_prompt|width|height|seed)%")
_SEEDS = ("seed", "noise_seed")


class Painter(Protocol):
    name: str

    async def paint(self, prompt: str, shape: Shape) -> bytes:
        """Gives a picture's file. Raises ModelError."""

    async def aclose(self) -> None: ...


def painter_for(settings: DrawingSettings, key: str, home: Path) -> Painter:
    return (
        ImageEndpoint(settings, key) if settings.api == "openai" else ComfyUi(settings, key, home)
    )


class ImageEndpoint:
    _PATH = "/images/generations"

    def __init__(self, settings: DrawingSettings, key: str) -> None:
        self.name, self._extra = settings.name, settings.extra_body
        self._service = JsonService.of(settings, key, settings.timeout_seconds, self._PATH)

    async def paint(self, prompt: str, shape: Shape) -> bytes:
        size = "1536x1024" if shape == "wide" else "1024x1536"
        body = {"model": self.name, "prompt": prompt, "size": size, **self._extra}
        match await self._service.ask(self._PATH, body):
            case {"data": [{"b64_json": str(picture)}, *_]} if picture:
                try:
                    return base64.b64decode(picture.rpartition(",")[2])  # Some send a data URI.
                except binascii.Error:
                    pass
            case {"data": [{"url": str()}, *_]}:  # It could lead anywhere, and so is not followed.
                raise ModelError("picture_as_address")
        raise ModelError("garbled", "the answer has no picture")

    async def aclose(self) -> None:
        await self._service.aclose()


class ComfyUi:
    def __init__(self, settings: DrawingSettings, key: str, home: Path) -> None:
        self.name = settings.name or "ComfyUI"
        self._file = home / Path(settings.workflow).expanduser()
        self._service = JsonService.of(settings, key, settings.timeout_seconds, "/prompt")

    def workflow(self) -> Workflow:
        """Reads it for each picture, so that a change needs no restart. Raises UserError."""
        if not self._file.is_file():
            raise UserError("media.no_workflow", file=self._file.name)
        try:
            nodes: Workflow = json.loads(text := read_file(self._file))
            is_for_the_api = all(isinstance(node["inputs"], dict) for node in nodes.values())
        except (ValueError, AttributeError, KeyError, TypeError):
            is_for_the_api = False
        if not is_for_the_api:
            raise UserError("media.not_a_workflow", file=self._file.name)
        if "%prompt%" not in text:
            raise UserError("media.workflow_lacks_prompt", file=self._file.name)
        return nodes

    async def paint(self, prompt: str, shape: Shape) -> bytes:
        width, height = (1216, 832) if shape == "wide" else (832, 1216)
        values = {"prompt": prompt, "negative_prompt": "", "width": width, "height": height}
        nodes = _filled(self.workflow(), values | {"seed": secrets.randbelow(2**32)})
        match await self._service.ask("/prompt", {"prompt": nodes, "client_id": "talekeep"}):
            case {"prompt_id": str(job)}:
                return await self._service.read("/view", params=await self._picture_of(job))
        raise ModelError("garbled", "the answer has no prompt_id")

    async def aclose(self) -> None:
        await self._service.aclose()

    async def _picture_of(self, job: str) -> dict[str, str]:
        """Waits for the job, which enters the history only once it has ended."""
        pauses = backoff.pauses(0.1, 1.0)
        while not (history := await self._service.ask(f"/history/{quote(job, safe='')}")):
            await asyncio.sleep(next(pauses))
        try:
            outputs = history[job]["outputs"].values()
            pictures = [each for output in outputs for each in output.get("images", ())]
            # A preview is of type `temp`, and serves if the workflow saves nothing.
            last = sorted(pictures, key=lambda each: each["type"] == "output")[-1]
            return {key: last[key] for key in ("filename", "subfolder", "type")}
        except (AttributeError, LookupError, TypeError):
            raise ModelError("no_picture", "the workflow failed, or has no picture") from None


def _filled(nodes: Workflow, values: dict[str, Any]) -> Workflow:
    """Every seed is new, since ComfyUI would otherwise give its earlier picture again."""
    for inputs in (node["inputs"] for node in nodes.values()):
        for name, value in inputs.items():
            if name in _SEEDS and not isinstance(value, list):  # A list is a link to a node.
                inputs[name] = values["seed"]
            elif isinstance(value, str) and (whole := _PLACEHOLDER.fullmatch(value)):
                inputs[name] = values[whole[1]]
            elif isinstance(value, str):
                inputs[name] = _PLACEHOLDER.sub(lambda found: str(values[found[1]]), value)
    return nodes
