"""The course's exercises, loaded once, and a way to score any function against one."""

import contextlib
import functools
import importlib
import re
from unittest import mock

import matplotlib
import matplotlib.pyplot as plt
from traitlets.config import Config

from evalcourse.checks.expected import Between, OneOf
from evalcourse.checks.judge import judge
from evalcourse.checks.key import read_check_file
from evalcourse.checks.observe import observe
from evalcourse.checks.values import spells_a_number
from evalcourse.paths import NOTEBOOKS
from evalcourse.staff.assignment.cases import hidden_cases, visible_key
from evalcourse.staff.assignment.source import SOLUTIONS, assignment_names, load_assignment
from evalcourse.staff.scoring.points import with_hidden

# These ask for estimates and examples. They have no one right result, and have their own tests.
OPEN_ENDED = ["a8_audit", "a9_capstone"]
ASSIGNMENTS = [name for name in assignment_names(SOLUTIONS) if name not in OPEN_ENDED]


@functools.cache
def source(assignment):
    as_in_a_new_course = Config({"Evalcourse": {"follow_through": True}})
    return load_assignment(SOLUTIONS, assignment, "a seed that no file holds", as_in_a_new_course)


def reference(assignment, name):
    return source(assignment).exercises[name].reference


@functools.cache
def key(assignment, name):
    """With the committed check file's mistakes, which test_whole_course.py holds to the source."""
    return visible_key(source(assignment).exercises[name], committed(assignment)[name])


@functools.cache
def committed(assignment):
    return read_check_file(NOTEBOOKS / "assignments" / assignment / f"{assignment}.checks.json")


@functools.lru_cache(maxsize=64)
def hidden(assignment, name, seed):
    return hidden_cases(source(assignment).exercises[name], key(assignment, name), seed)


def visible_verdict(assignment, name, function):
    """What `check` would say."""
    visible = key(assignment, name)
    return judge(visible, outcomes_on(visible.cases, visible, function))


def outcomes_on(cases, key, function):
    return observe(function, [case.arguments for case in cases], key.libraries)


def graded_verdict(assignment, name, function, seed="a seed", visible=None):
    cases = hidden(assignment, name, seed)
    outcomes = outcomes_on(cases, key(assignment, name), function)
    visible = visible or visible_verdict(assignment, name, function)
    return with_hidden(visible, key(assignment, name), cases, outcomes)


def as_a_student_would(wrong_answer):
    """A mistake that allows several results returns one of them."""

    def answer(*arguments):
        result = wrong_answer(*arguments)
        if isinstance(result, Between):
            return result.ranges[-1][1]
        if isinstance(result, OneOf):
            last = result.values[-1]
            if isinstance(last, dict):  # OneOf has made it plain
                return {int(k) if spells_a_number(k) else k: v for k, v in last["dict"].items()}
            return last
        return result

    return answer


def right_answers(assignment, name):
    """The functions called NAME__STYLE in answers/ASSIGNMENT.py."""
    module = importlib.import_module(f"tests.solutions.answers.{assignment}")
    return {label: f for label, f in vars(module).items() if label.startswith(f"{name}__")}


@functools.cache
def run_source(assignment):
    """Run every code cell of the source notebook. Return its names, and those of its analysis."""
    return run_with(assignment, {})


def run_with(assignment, answers):
    """Likewise, with other functions in place of the references."""
    namespace, inside = {"__name__": "__notebook__"}, {}
    with (
        contextlib.chdir(NOTEBOOKS / "assignments" / assignment),
        mock.patch("matplotlib.pyplot.show", lambda: plt.close("all")),
        mock.patch("builtins.keep_locals", side_effect=inside.update, create=True) as ended,
    ):
        matplotlib.use("Agg")
        for cell in source(assignment).notebook.cells:
            if cell.id in answers:
                namespace[cell.id] = answers[cell.id]
            elif cell.cell_type == "code":
                exec(keeping_locals(cell.source), namespace)
    return namespace | inside | {"analyses ended": ended.call_count}


def keeping_locals(code):
    """The same code, but an analysis hands its variables to `keep_locals` as it ends."""
    if "@evalcourse.analysis" not in code:
        return code
    body, *handed_on = re.split(r"(?m)^(?=    return )", code)
    return "\n".join([body, "    keep_locals(locals())", *handed_on])


def other_answers(assignment, style):
    names = source(assignment).exercises
    return {name: list(right_answers(assignment, name).values())[style] for name in names}
