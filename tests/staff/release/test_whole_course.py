"""All the assignments, proved and released once."""

import json
import re
from dataclasses import asdict
from types import SimpleNamespace
from unittest import mock

import nbformat
import pytest

from evalcourse.checks.expected import close
from evalcourse.checks.key import SUFFIX, read_check_file
from evalcourse.paths import NOTEBOOKS
from evalcourse.staff.assignment.leaks import course_secrets, refuse_leaks
from evalcourse.staff.assignment.proof import prove
from evalcourse.staff.assignment.source import SOLUTIONS, assignment_names
from evalcourse.staff.course import init_course
from evalcourse.staff.release import steps
from evalcourse.staff.release.solutions import solution_files
from tests.solutions.support import committed
from tests.staff.courses import A1, RIGHT
from tests.staff.release.support import members_of

NAMES = assignment_names(SOLUTIONS)
STALE = "is stale: run python tools/update_assignments.py"


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    course = init_course(tmp_path_factory.mktemp("whole") / "course")
    path = course.source_folder / A1 / f"{A1}.ipynb"
    source = nbformat.read(path, 4)
    source.metadata.widgets = {"state": RIGHT["accuracy"]}  # where a saved notebook may hide one
    nbformat.write(source, path)
    with mock.patch.object(steps, "prove", wraps=prove) as proving:
        edition = steps.release(course, [], pages=False, report=lambda line: None)
    proved = [call.args[0] for call in proving.call_args_list]
    return SimpleNamespace(course=course, proved=proved, members=members_of(edition.read_bytes()))


def test_each_assignment_is_proved_once(whole):
    assert [assignment.name for assignment in whole.proved] == NAMES


def test_the_student_edition_holds_no_secret(whole):
    everything = b"\n".join(whole.members.values()).decode(errors="replace")
    assert whole.course.seed not in everything
    assert not re.search("Rubric|BEGIN SOLUTION|MARK SCHEME|import nbgrader", everything)
    assert not [name for name in whole.members if re.search("staff|solutions", name)]
    secrets = course_secrets(whole.course.source_folder, whole.course.seed)
    assert all(secret.lines for secret in secrets)
    for member, data in whole.members.items():
        refuse_leaks(member, data, secrets)
        if member.startswith("evalcourse/") and member.endswith(".py"):
            # `release` lets short lines in our own code pass, but not even those may be there.
            refuse_leaks(f"evalcourse/{member}.txt", data, secrets)
    for assignment in whole.proved:
        assert any(assignment.name in secret.what for secret in secrets)
        for hidden in filter(None, assignment.hidden.values()):  # an example has none
            largest = max((json.dumps(c.arguments, separators=(",", ":")) for c in hidden), key=len)
            assert largest not in everything


@pytest.mark.parametrize("name", NAMES)
def test_the_committed_student_files_match_the_source(whole, name):
    fresh, stored = whole.course.path("release", name), NOTEBOOKS / "assignments" / name
    names = {path.name for path in fresh.iterdir()}
    assert {path.name for path in stored.iterdir() if path.is_file()} == names
    for file in (each for each in names if not each.endswith(".npz")):
        contents = (json.loads((folder / file).read_bytes()) for folder in (fresh, stored))
        assert close(*contents), f"{file} {STALE}"
    # The arrays of an .npz file are compared, and not their compression.
    keys = read_check_file(fresh / f"{name}{SUFFIX}"), committed(name)
    assert close(*([asdict(key) for key in each.values()] for each in keys)), f"{name} {STALE}"


@pytest.mark.parametrize("name", NAMES)
def test_published_solutions_show_no_rubric_and_no_other_assignments_answer(whole, name):
    secrets = course_secrets(whole.course.source_folder, whole.course.seed, published=[name])
    assert any(f"rubric in {name}" in secret.what for secret in secrets)
    for file, data in solution_files(whole.proved[NAMES.index(name)]).items():
        refuse_leaks(file, data, secrets)
        assert not any(text in data for text in (b"SOLUTION", b"MARK SCHEME", b"YOUR ANSWER"))
