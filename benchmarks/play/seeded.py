"""Runs `talekeep` with dice that fall alike every time, so that recorded answers still fit them."""

import random

from bot import rolling
from bot.cli.main import main

if __name__ == "__main__":
    rolling._draw = random.Random(1).random
    main()
