import functools
from unittest import mock

import pytest

from evalcourse.staff.assignment.source import Assignment

DRAWN = {}


@pytest.fixture(scope="module", autouse=True)
def hidden_cases_drawn_once():
    """Most courses here are copies of one. An edited source, or another seed, is drawn anew."""
    draw = Assignment.hidden.func

    @functools.wraps(draw)
    def remembered(assignment):
        if (inputs := (assignment.digest, assignment.seed)) not in DRAWN:
            DRAWN[inputs] = draw(assignment)
        return DRAWN[inputs]

    with mock.patch.object(Assignment.hidden, "func", remembered):
        yield
