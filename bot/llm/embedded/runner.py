"""Starting and stopping the embedded model."""

import asyncio
import importlib.util
import json
import secrets
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from bot.i18n import Text, UserError
from bot.llm.providers import LLAMA_CPP
from bot.llm.runner import ModelRunner
from bot.settings.models import ModelSettings

# Sized for two cores, where reading the prompt is most of the wait.
_DEFAULTS = {
    "context_tokens": 2048,
    "reply_tokens": 160,
    "temperature": 0.6,
    "thinking": False,
    "inline_reasoning": False,
    "timeout_seconds": 600,
    "stall_seconds": 300,
}
_LOCAL_EXTRA = ("xllamacpp", "gguf", "huggingface_hub", "safetensors", "ml_dtypes")
# An English-only tokenizer spends up to three tokens where the estimate counts one.
_CONTEXT_HEADROOM = 3


def is_installed() -> bool:
    return all(map(importlib.util.find_spec, _LOCAL_EXTRA))


def prepare(settings: ModelSettings, home: Path, announce: Callable[[Text], None]) -> Path:
    """The model's file, downloaded if need be. Blocks, so that Ctrl+C can stop it."""
    if not is_installed():
        raise UserError("model.needs_local_extra")
    from bot.llm.embedded.weights import find_weights

    file = find_weights(settings.name, home, announce)
    announce(Text("model.demo", name=file.stem))
    return file


@asynccontextmanager
async def embedded_model(
    settings: ModelSettings, file: Path, log_file: Path
) -> AsyncIterator[ModelRunner]:
    given = {name: getattr(settings, name) for name in settings.model_fields_set}
    settings = settings.model_copy(update=_DEFAULTS | given)
    key = secrets.token_urlsafe()
    context = (settings.context_tokens or 0) * _CONTEXT_HEADROOM
    wanted = {"file": str(file), "key": key, "context": context, "threads": settings.threads}
    log_file.parent.mkdir(parents=True, exist_ok=True)
    with log_file.open("wb") as log:
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "bot.llm.embedded.server"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=log,
            start_new_session=True,  # Ctrl+C is meant for a reply, and must not reach the child.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    assert child.stdin and child.stdout
    try:
        child.stdin.write(json.dumps(wanted).encode() + b"\n")
        while not (line := await child.stdout.readline()).startswith(b"listening "):
            if not line:
                raise UserError("model.cannot_load", file=file.name, log=log_file)
        address = {"base_url": f"{line.split()[1].decode()}/v1", "name": file.stem}
        model = ModelRunner(settings.model_copy(update=address), key, provider=LLAMA_CPP, demo=True)
        async with aclosing(model):
            yield model
    finally:
        if child.returncode is None:
            child.kill()
        await child.wait()
