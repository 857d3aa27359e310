"""Loopback stand-ins for the services that hear, speak and draw, as their own sources behave."""

import asyncio
import base64
import json
from collections import deque

from aiohttp import web
from aiohttp.test_utils import TestServer
from openai.types.audio import SpeechCreateParams, TranscriptionCreateParams
from openai.types.image_generate_params import ImageGenerateParamsBase

from tests.support.media import picture, tone

_TRANSCRIPTION_FIELDS = {
    name for form in TranscriptionCreateParams.__args__ for name in form.__annotations__
}


class MediaServices:
    """One server has OpenAI's three routes under `/v1`, and GPT-SoVITS's and ComfyUI's beside."""

    def __init__(self):
        self.heard, self.spoken, self.drawn, self.weights = [], [], [], []
        self.words = deque()  # What the next recordings are taken to say.
        self.failures = deque()  # A response for each of the next requests.
        self.open = asyncio.Event()  # Cleared, it holds answers back.
        self.open.set()
        self._polls = {}
        app = web.Application(middlewares=[self._gate], client_max_size=25 * 2**20)
        app.router.add_post("/v1/audio/transcriptions", self._transcribe)
        app.router.add_post("/v1/audio/speech", self._speak)
        app.router.add_post("/v1/images/generations", self._draw)
        app.router.add_get("/v1/models", self._stats)
        app.router.add_post("/tts", self._tts)
        app.router.add_get("/set_{kind}_weights", self._set_weights)
        app.router.add_post("/prompt", self._queue)
        app.router.add_get("/history/{id}", self._history)
        app.router.add_get("/view", self._view)
        app.router.add_get("/system_stats", self._stats)
        self._server = TestServer(app)

    async def __aenter__(self):
        await self._server.start_server()
        self.root = f"http://127.0.0.1:{self._server.port}"
        self.url = f"{self.root}/v1"
        return self

    async def __aexit__(self, *_):
        self.open.set()
        await self._server.close()

    @web.middleware
    async def _gate(self, request, handler):
        response = self.failures.popleft() if self.failures else await handler(request)
        await self.open.wait()
        return response

    async def _transcribe(self, request):
        form = await request.post()
        with form["file"].file as file:
            self.heard.append(dict(form) | {"file": file.read()})
        _check(form, _TRANSCRIPTION_FIELDS, "file", "model")
        return web.json_response({"text": self.words.popleft() if self.words else ""})

    async def _speak(self, request):
        self.spoken.append(body := await request.json())
        _check(body, SpeechCreateParams.__annotations__, "model", "input", "voice")
        return web.Response(body=tone(1 + len(self.spoken) % 10 / 10), content_type="audio/wav")

    async def _draw(self, request):
        self.drawn.append(body := await request.json())
        _check(body, ImageGenerateParamsBase.__annotations__, "prompt")
        size = tuple(map(int, body["size"].split("x")))
        drawn = base64.b64encode(picture("teal", size)).decode()
        return web.json_response({"created": 0, "data": [{"b64_json": drawn}]})

    async def _tts(self, request):
        self.spoken.append(body := await request.json())
        for name in ("text", "text_lang", "ref_audio_path", "prompt_lang"):
            if not body.get(name):
                return web.json_response({"message": f"{name} is required"}, status=400)
        return web.Response(body=tone(1.5, 32_000), content_type="audio/wav")

    async def _set_weights(self, request):
        self.weights.append((request.match_info["kind"], request.query["weights_path"]))
        return web.json_response({"message": "success"})

    async def _queue(self, request):
        self.drawn.append((await request.json())["prompt"])
        job = f"job-{len(self.drawn)}"
        self._polls[job] = 0
        return web.json_response({"prompt_id": job, "number": 0, "node_errors": {}})

    async def _history(self, request):
        """A job is not in the history until it has ended."""
        self._polls[job := request.match_info["id"]] += 1
        if self._polls[job] < 2:
            return web.json_response({})
        saved = {"filename": "ComfyUI_00001_.png", "subfolder": "", "type": "output"}
        preview = {"filename": "preview.png", "subfolder": "", "type": "temp"}
        outputs = {"9": {"images": [saved]}, "12": {"images": [preview]}}
        return web.json_response({job: {"outputs": outputs, "status": {"completed": True}}})

    async def _view(self, request):
        colour = "teal" if request.query["type"] == "output" else "black"
        return web.Response(body=picture(colour), content_type="image/png")

    async def _stats(self, _):
        return web.json_response({"system": {}, "devices": []})


def _check(body, known, *required):
    if wrong := (body.keys() - known) | (set(required) - body.keys()):
        error = {"error": {"message": f"Unknown or missing parameter: {sorted(wrong)}"}}
        raise web.HTTPBadRequest(text=json.dumps(error), content_type="application/json")
