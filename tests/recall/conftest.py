import pytest


@pytest.fixture
async def playing(home, game):
    home.configure(
        model={"context_tokens": 3000, "state": "off", "summaries": False}, time_zone="UTC"
    )
    home.write("personas/ann.yaml", "name: Ann\nprompt: A baker.\n")
    await game.rp("use ann")
