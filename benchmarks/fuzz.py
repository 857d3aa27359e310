"""How long the parsers take over the worst texts that can be found for them.

python -m benchmarks.fuzz [--inputs 100] [--seed 1] [NAME ...]

Each is given texts as long as the bot takes. The exit code is 1 if one is over its budget.
"""

import argparse
import sys
from random import Random

from tests.fuzz import expressions
from tests.fuzz.parsers import FILE, PARSERS, REPLY
from tests.fuzz.timing import slowest

ON_THE_LOOP = 0.1  # Seconds of CPU.
ELSEWHERE = 10.0  # What is read on a thread or in another process need only be linear.


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("names", nargs="*", help="`expressions`, or a parser's name")
    options.add_argument("--inputs", type=int, default=100)
    options.add_argument("--seed", type=int, default=1)
    given, over = options.parse_args(), 0
    for name, parser in PARSERS.items():
        if name in (given.names or PARSERS):
            budget = ON_THE_LOOP if parser.on_the_loop and parser.longest < FILE else ELSEWHERE
            shapes = parser.shapes(Random(given.seed), given.inputs)
            worst = slowest(parser.read, shapes, parser.longest, budget)
            over += worst.seconds > budget
            print(f"{name:14} {'OVER ' * (worst.seconds > budget)}{worst}", flush=True)
    if "expressions" in (given.names or ["expressions"]):
        timed = [
            (
                slowest(e.read, e.shapes(Random(given.seed), given.inputs), REPLY, ON_THE_LOOP),
                e.name,
            )
            for e in expressions.meeting_outside_text()
        ]
        over += sum(worst.seconds > ON_THE_LOOP for worst, _ in timed)
        print(f"The slowest of {len(timed)} regular expressions:")
        for worst, name in sorted(timed, reverse=True)[: over + 5]:
            print(f"  {name}: {worst}")
    sys.exit(bool(over))


if __name__ == "__main__":
    main()
