"""Games that a capable model has answered come out right through a real process."""

import pytest

from benchmarks.play import score
from benchmarks.play.game import GAMES, play


@pytest.mark.parametrize("name", sorted(path.stem for path in GAMES.glob("*.yaml")))
async def test_a_recorded_game(name):
    played = await play(name)
    figures = score.figures(played)
    assert score.wrong_outcomes(played) == []
    assert figures["items refused"] <= 1
    assert figures["notices a turn"] <= 1 and figures["presses a turn"] <= 1
