import pytest

from tests.media.table import MediaGame
from tests.platforms.conftest import official, serve  # noqa: F401
from tests.rig.media_services import MediaServices
from tests.support.media import colour_of, is_description, pictures_in


@pytest.fixture
async def services():
    async with MediaServices() as running:
        yield running


@pytest.fixture
def ann(home, fast_players):
    home.write("personas/ann/CHARACTER.md", "---\nname: Ann\ndescription: A baker.\n---\nA spy.\n")


@pytest.fixture
def sighted(home, model, ann):
    """The model can see, and describes each picture by its colour."""
    home.configure(model={"vision": True})
    scripted = model.responder

    def answer(body):
        if is_description(body):
            return f"A {colour_of(pictures_in(body)[0])} chart of the harbour."
        return scripted(body)

    model.responder = answer


@pytest.fixture
def hearing(home, services):
    home.configure(hearing={"base_url": services.url, "name": "ears", "price": 6})


@pytest.fixture
def voiced(home, services, ann):
    voices = {"ann": {"voice": "alto"}}
    home.configure(speech={"base_url": services.url, "name": "mouth", "voices": voices})


@pytest.fixture
def painter(home, services, ann):
    home.configure(drawing={"base_url": services.url, "name": "brush", "price": 0.04})


@pytest.fixture
async def game(home, ann):
    game = MediaGame(home)
    yield game
    await game.stop()
