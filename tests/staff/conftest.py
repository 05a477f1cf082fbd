import pickle
from operator import attrgetter
from unittest import mock

import pytest

from evalcourse.staff.assignment.source import Assignment

DRAWN = {}


def remembered(cases, *also):
    """Patch a cached property of Assignment, so that equal sources share its value."""
    draw = cases.func

    def drawn_once(assignment):
        inputs = (draw, assignment.digest, *(each(assignment) for each in also))
        if inputs not in DRAWN:
            DRAWN[inputs] = draw(assignment)
        return DRAWN[inputs]

    return mock.patch.object(cases, "func", drawn_once)


def released_checks(assignment):
    return pickle.dumps(assignment.released_keys)


@pytest.fixture(scope="module", autouse=True)
def cases_drawn_once(request):
    """Most courses here are copies of one. With any other input, the cases are drawn anew."""
    if request.path.parent.name == "staff":  # these files test the drawing itself
        yield
        return
    with (
        remembered(Assignment.hidden, attrgetter("seed")),
        remembered(Assignment.keys, attrgetter("follow_through"), released_checks),
        remembered(Assignment.pairs, released_checks),
    ):
        yield
