"""A model server that also describes itself, as providers and local servers do."""

from aiohttp import web

from .model import ModelServer


class DescribedServer(ModelServer):
    """`pages` has the JSON for each path that can be fetched. With a `key`, they need it."""

    def __init__(self, responder=lambda _: "ready"):
        super().__init__(responder)
        self.pages, self.key, self.fetched = {}, "", []
        self._runner.app.middlewares.append(self._pages)

    def lists(self, *entries):
        data = [{"id": entry} if isinstance(entry, str) else entry for entry in entries]
        self.pages["/v1/models"] = {"object": "list", "data": data}

    def is_llama_cpp(self, name, context):
        self.lists({"id": name, "owned_by": "llamacpp", "meta": {"n_ctx_train": 131072}})
        self.pages["/props"] = {"default_generation_settings": {"n_ctx": context}}

    def is_lm_studio(self, name, context):
        self.lists(name)
        entry = {"id": name, "max_context_length": 131072, "loaded_context_length": context}
        self.pages["/api/v0/models"] = {"data": [entry]}

    def is_ollama(self, name, context):
        """The model shows among those that run only once it has been asked for."""
        self.lists(f"{name}:latest")
        self.pages["/api/ps"] = {"models": []}
        self._once_loaded = {"models": [{"name": f"{name}:latest", "context_length": context}]}

    @web.middleware
    async def _pages(self, request, handler):
        if request.path == "/api/generate" and "/api/ps" in self.pages:
            self.pages["/api/ps"] = self._once_loaded
            return web.json_response({"done": True, "done_reason": "load"})
        if request.method != "GET":
            return await handler(request)
        self.fetched.append(request)
        given = request.headers.get("x-api-key") or request.headers.get("Authorization", "")
        if self.key and given.removeprefix("Bearer ") != self.key:
            return web.json_response({"error": {"message": "Incorrect API key"}}, status=401)
        if request.path not in self.pages:
            raise web.HTTPNotFound
        return web.json_response(self.pages[request.path])
