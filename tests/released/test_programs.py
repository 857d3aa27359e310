"""A program that was written against a release must go on working."""

import subprocess
import sys

from tests.released import harness_4bb2d15 as released
from tests.released import names


def test_every_released_name_imports_and_takes_its_arguments():
    # In a process of its own, so that the old names are found with nothing else imported.
    check = subprocess.run([sys.executable, names.__file__], capture_output=True, text=True)
    assert check.returncode == 0 and "released names hold" in check.stdout, check.stdout


async def test_the_first_releases_own_harness_plays(home):
    game = released.Game(home)
    try:
        await game.rp("use mira")
        assert await game.say("Mira, hello") == ["Reply 1."]
        await game.start()
        assert "Reply 2." in await game.rp("retry")
    finally:
        await game.stop()
