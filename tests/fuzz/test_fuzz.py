"""A quick, seeded search for texts that take a parser more than linear time."""

import re
from random import Random

import pytest

from tests.fuzz.expressions import Expression, meeting_outside_text
from tests.fuzz.parsers import PARSERS
from tests.fuzz.timing import slowest

# At this length a linear reader takes milliseconds of CPU, and a quadratic one takes seconds.
LENGTH = 40_000
BUDGET = 0.5


@pytest.mark.parametrize("name", PARSERS)
def test_no_text_takes_a_parser_long(name):
    parser = PARSERS[name]
    length = min(parser.longest, LENGTH if parser.on_the_loop else LENGTH // 16)
    worst = slowest(parser.read, parser.shapes(Random(1), 30), length, BUDGET)
    assert worst.seconds <= BUDGET, str(worst)


def too_slow(expression):
    shapes = dict.fromkeys(expression.shapes(Random(1), 40))
    worst = slowest(expression.read, shapes, LENGTH, BUDGET)
    return worst.seconds > BUDGET and f"{expression.name}: {worst}"


def test_no_text_takes_a_regular_expression_long():
    """Mend one that fails, or if it never meets a long outside text, add it to `_SHELTERED`."""
    expressions = meeting_outside_text()
    assert len(expressions) > 100
    assert not list(filter(None, map(too_slow, expressions)))


def test_the_search_finds_a_quadratic_expression():
    fence = Expression("fence", re.compile(r"```(\{.*?)\s*```"), frozenset(["match"]))
    worst = slowest(fence.read, fence.shapes(Random(1), 40), LENGTH // 4, BUDGET / 10)
    assert worst.shape.runs[0].isspace()
