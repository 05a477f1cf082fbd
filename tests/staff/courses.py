"""A released course to grade in, and ways to hand work in to it."""

import atexit
import contextlib
import csv
import functools
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from typer.testing import CliRunner

from evalcourse.cli import build_app
from evalcourse.staff.assignment.source import grade_id
from evalcourse.staff.course import init_course, open_course
from evalcourse.staff.demo.samples import answered, as_bytes, right_answers, wrong_answers
from evalcourse.staff.release.steps import release
from tests.solutions.support import source

A1 = "a1_knn"
SOURCE = source(A1)
RIGHT = right_answers(SOURCE)
FULL = {"accuracy": 2, "min_max_scale": 3, "pairwise_distances": 3, "knn_predict": 4}
WRITTEN = "explain_scaling"
# It passes two of the three groups.
UNGUARDED_SCALE = wrong_answers(SOURCE, "min_max_scale")["no guard for a constant column"]


def unreleased_course(folder):
    """A course from `init` that has only the first assignment and its lecture."""
    course = init_course(folder)
    for path in [*course.source_folder.iterdir(), *course.lectures_folder.iterdir()]:
        if path.stem not in (A1, "01_knn"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    return course


@functools.cache
def _released():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    course = unreleased_course(folder / "course")
    release(course, [A1], pages=False, report=lambda line: None)
    return course.root


def released_course(parent):
    return open_course(Path(shutil.copytree(_released(), parent / "course")))


def notebook(**answers):
    """A right submission, but for `answers`."""
    return answered(SOURCE, RIGHT | {WRITTEN: "Body mass swamps the rest."} | answers)


def blank_notebook():
    return answered(SOURCE, {})


def position(notebook, name):
    return next(i for i, cell in enumerate(notebook.cells) if grade_id(cell) == name)


def hand_in(folder, files):
    for name, content in files.items():
        path = folder / (name if "." in name else f"{name}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else as_bytes(content))
    return folder


def grades(course, assignment=A1):
    with (course.results(assignment) / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def changes(course, assignment=A1):
    with (course.results(assignment) / "changes.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@contextlib.contextmanager
def killed_after(writes):
    """Stop the block as Ctrl-C would, once it has written that many files."""
    replace, kill = Path.replace, SimpleNamespace(left=writes, happened=False)

    def replace_then_stop(path, target):
        replace(path, target)
        kill.left -= 1
        if kill.left == 0:
            kill.happened = True
            raise KeyboardInterrupt

    with (
        mock.patch.object(Path, "replace", replace_then_stop),
        contextlib.suppress(KeyboardInterrupt),
    ):
        yield kill


def run(course, *arguments):
    """Run an `evalcourse` command in this process, and return what it prints."""
    words = [*map(str, arguments), "--course", str(course.root)]
    return CliRunner().invoke(build_app(), words, catch_exceptions=False).output


def points(row):
    return {name: float(row[name]) for name in FULL}


def mark_by_hand(course, student, score, comment=None, cell=WRITTEN, extra=None):
    """Change the gradebook as Formgrader's handlers do."""
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(cell, A1, A1, student)
        grade.manual_score, grade.extra_credit = score, extra
        grade.needs_manual_grade = score is None and grade.auto_score is None
        if comment:
            gradebook.find_comment(cell, A1, A1, student).manual_comment = comment
        gradebook.db.commit()


def command(program, *arguments, cwd, check=True):
    """Run `evalcourse` or `nbgrader` as from an active environment."""
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    result = subprocess.run(
        [sys.executable, "-m", program, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PATH": path, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result
