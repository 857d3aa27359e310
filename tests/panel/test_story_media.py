"""A story's pictures and recordings in the panel, after a backup has been restored."""

import shutil

import pytest

from tests.media.table import attached, upload
from tests.panel.storytelling import AT, INN, LIN, found
from tests.support.media import colour_of, opus, picture


@pytest.fixture
async def played(home, evening):
    home.configure(hearing={"enabled": False})
    await evening.rp("use mira")
    await evening.say("[map.png]", LIN, INN, attached=attached(picture()))
    await evening.say(
        "[voice]", LIN, INN, attached=attached(opus(), kind="recording", label="[voice]")
    )
    await evening.say("/rp whisper mira see", LIN, INN, upload=upload(picture("green")))
    await evening.stop()


async def test_a_file_is_served_only_to_a_viewpoint_that_knows_its_message(home, played, panel):
    code, output = await home.cli("backup", "kept.zip")
    assert code == 0, output
    shutil.rmtree(home.folder / "data")
    code, output = await home.cli("restore", "kept.zip")
    assert code == 0, output

    web = await panel.moderator()
    page = await web.get(f"{AT}/transcript?as=everything")
    public, secret = found(r'<img src="([^"]*transcript/file[^"]*)"', page)
    assert [colour_of((await web.get(each)).body) for each in (public, secret)] == ["red", "green"]
    (recording,) = found(r'<audio[^>]*src="([^"]*)"', page)
    assert (await web.get(recording)).headers["Content-Type"] == "audio/ogg"

    assert "transcript/file" in (open_page := await web.get(f"{AT}/transcript?as=table")).html
    assert secret.rpartition("=")[2] not in open_page.html
    assert (await web.get(secret.replace("as=everything", "as=table"))).status >= 400
    borrowed = f"{public.rpartition('=')[0]}={secret.rpartition('=')[2]}"
    assert (await web.get(borrowed)).status >= 400


async def test_a_browser_shows_the_picture(played, panel, browse):
    tab = await browse(panel)
    await tab.page.goto(f"{panel.address}{AT}/transcript")
    await tab.page.wait_for_function("() => document.querySelector('.story-file img').naturalWidth")
    await tab.check()
