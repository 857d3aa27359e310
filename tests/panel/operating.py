"""What the tests of the operator's pages share."""

import asyncio

import aiohttp

from tests.rig.patience import PATIENCE

_PAUSE = 0.1


async def until(web, path, words):
    """Asks for a page again, as its script does, until it says the words."""
    for _ in range(int(PATIENCE / _PAUSE)):
        if words in (reply := await web.get(path)).text:
            return reply
        await asyncio.sleep(_PAUSE)
    raise AssertionError(f"{path} never said {words!r}: {reply.text}")


def upload(files, **fields):
    form = aiohttp.FormData(fields, quote_fields=False)
    for name, content in files.items():
        form.add_field("files", content, filename=name)
    return form
