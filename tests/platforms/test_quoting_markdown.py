"""A reply is known by a quote of what QQ showed, which differs from what was written."""

import pytest

from bot.chat import Quote
from bot.platforms.qq.markdown import plain
from bot.platforms.qq.official import markup


@pytest.mark.parametrize(
    "written",
    [
        "The old ferry is ~~safe~~ gone.",
        "渡船已经~~沉了~~开走了。船夫说：我 ~~喜欢~~ 讨厌你",
        "Look at the [map](https://x.com/a)",
        'See [this](https://x.com/a "A map") and [x.com/b](x.com/b) today.',
        "Salt &amp; pepper ![a pot](data:image/png;base64,AAAA) here",
        "She writes:\n```python\nx = 1\n```",
    ],
)
async def test_a_quote_of_what_was_shown_reaches_the_model(game, model, written):
    await game.rp("use mira")
    model.will(written)
    await game.say("Mira, go on")
    on_napcat, on_official = plain(written), markup.plain(plain(written), ())
    for number, shown in enumerate((on_napcat, on_official)):
        await game.say(f"Mira, why {number}?", quote=Quote("Mira", shown, ours=True))
        assert f"{' '.join(shown.split())}): Mira, why {number}?" in model.prompt
