"""`init` and `release`, and the steps of the instructors' page."""

import atexit
import contextlib
import errno
import functools
import os
import re
import shutil
import sqlite3
import sys
import sysconfig
import tempfile
import textwrap
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.apps import NbGraderAPI
from nbgrader.dbutil import ALEMBIC_DIR

from evalcourse.checks.judge import judge
from evalcourse.checks.key import read_check_file
from evalcourse.checks.observe import observe
from evalcourse.errors import CourseError
from evalcourse.paths import PACKAGE
from evalcourse.staff import pending
from evalcourse.staff.assignment import cases
from evalcourse.staff.assignment.analyses import broken_analyses
from evalcourse.staff.assignment.changes import refuse_unreleased_changes
from evalcourse.staff.assignment.examples import refuse_wrong_examples
from evalcourse.staff.assignment.source import grade_id
from evalcourse.staff.authoring import Exercise
from evalcourse.staff.commands.steps import grade as grade_class
from evalcourse.staff.course import init_course, open_course
from evalcourse.staff.demo.samples import answered, right_answers
from evalcourse.staff.files import write_atomically
from evalcourse.staff.release.steps import release
from tests.solutions.support import source as source_of
from tests.staff.courses import (
    A1,
    RIGHT,
    SOURCE,
    WRITTEN,
    grades,
    hand_in,
    killed_after,
    notebook,
    position,
    released_course,
)
from tests.staff.release.support import ASSIGNMENTS, members_of
from tests.staff.release.support import notebook as small_notebook

REFERENCE = "return float(np.mean(y_true == y_pred))"


def release_quietly(course, *names):
    return release(course, names, pages=False, report=lambda line: None)


def edit_notebook(course, change):
    path = course.source_folder / A1 / f"{A1}.ipynb"
    source = nbformat.read(path, 4)
    change(source)
    nbformat.write(source, path)


def in_cell(name, old, new):
    def change(source):
        cell = source.cells[position(source, name)]
        assert old in cell.source
        cell.source = cell.source.replace(old, new)

    return lambda course: edit_notebook(course, change)


def declared(code):
    def append(course):
        with (course.source_folder / f"{A1}.py").open("a", encoding="utf-8") as file:
            file.write(f"\n{code}\n")

    return append


def mistake(body):
    return declared(f'@accuracy.mistake("new")\ndef _(a, b):\n    "Message."\n    return {body}')


def added(code):
    return lambda course: edit_notebook(course, lambda nb: nb.cells.append(new_code_cell(code)))


def retyped(name, **role):
    def change(source):
        source.cells[position(source, name)].metadata = {"nbgrader": role} if role else {}

    return lambda course: edit_notebook(course, change)


def asked_twice(source):
    """The first model answer's cell has no type."""
    place = position(source, "about_scaling")
    question = "Why?\n=== BEGIN MARK SCHEME ===\nA reason.\n=== END MARK SCHEME ==="
    source.cells[place:place] = map(new_markdown_cell, [question, "Because."])


TASK = {"task": True, "locked": True, "grade": False, "solution": False}
FAULTS = {
    "reference for accuracy fails: it raised NameError": in_cell("accuracy", "np.mean", "mean"),
    "reference for accuracy fails: it changes its inputs": in_cell(
        "accuracy", REFERENCE, f"y_true.sort()\n    {REFERENCE}"
    ),
    "stub of accuracy earns 2 points": in_cell(
        "accuracy", "### BEGIN", "return (y_true == y_pred).mean()\n    ### BEGIN"
    ),
    "'new' goes uncaught": mistake("(a == b).mean()"),
    "same results as 'the error rate'": mistake("1 - (a == b).mean()"),
    "raises NameError on every case": mistake("misspelt"),
    "would show students the solution in a1_knn's cell accuracy": in_cell(
        "about_knn_predict", "Say the", "Recall `float(np.mean(y_true==y_pred))`. Say the"
    ),
    "a1_knn.checks.json would show students the solution": declared(
        f"accuracy.hints.append({REFERENCE!r})"
    ),
    "would leak: it defines accuracy too": in_cell(
        "setup", "import numpy", "def accuracy(): 0\nimport numpy"
    ),
    "is mistyped or unpaired": in_cell("about_scaling", "BEGIN MARK SCHEME", "BEGIN MARKING"),
    "the marker '=== BEGIN GUIDE' is mistyped": in_cell("about_scaling", "MARK SCHEME", "GUIDE"),
    "about_scaling would leak: .* looks like a rubric": lambda course: (
        in_cell("about_scaling", "=== BEGIN MARK SCHEME ===", "")(course),
        in_cell("about_scaling", "=== END MARK SCHEME ===", "")(course),
    ),
    "about_scaling has a rubric, but no written answer follows": retyped(WRITTEN),
    "has a rubric, but no written answer follows it. Make": retyped(
        WRITTEN, grade_id=WRITTEN, schema_version=3, locked=True, grade=False, solution=False
    ),
    "has a rubric, but no written answer": lambda course: edit_notebook(course, asked_twice),
    "'- .0. Late item' looks like a rubric": in_cell(
        "about_scaling", "=== END MARK SCHEME ===", "=== END MARK SCHEME ===\n- [0] Late item"
    ),
    "has a rubric, but no written answer follows it": retyped(
        WRITTEN, grade_id=WRITTEN, schema_version=3, points=3, **TASK
    ),
    "a rubric, but no written answer follows": lambda course: edit_notebook(
        course, lambda nb: nb.cells.insert(position(nb, WRITTEN), new_markdown_cell("Because."))
    ),
    "explain_scaling is there twice": lambda course: edit_notebook(
        course,
        lambda nb: nb.cells.append(
            nbformat.NotebookNode(nb.cells[position(nb, WRITTEN)], id="copy")
        ),
    ),
    "explain_scaling is a raw cell": lambda course: edit_notebook(
        course, lambda nb: nb.cells[position(nb, WRITTEN)].update(cell_type="raw")
    ),
    "explain_scaling is Markdown, which cannot be autograded": retyped(
        WRITTEN, grade_id=WRITTEN, schema_version=3, locked=False, grade=False, solution=True
    ),
    "starts 'def near.a, b.:' would leak: it checks near": added(
        "def near(a, b):\n    return round((a == b).mean(), 2)\n\ncheck(near, 'accuracy')"
    ),
    "needs the lines ### BEGIN SOLUTION": in_cell("accuracy", "BEGIN SOLUTION", "BEGIN SOLUTON"),
    "worth 2 points, and its groups of cases in a1_knn.py 3": declared(
        "accuracy.cases('more', points=1)(lambda rng: [])"
    ),
    "a constant or a table of the visible answers would pass": declared(
        "accuracy._generators['text as labels'] = lambda rng: [(rng.random(1), rng.random(1))]"
    ),
    "yields more than 200 cases": declared(
        "accuracy._generators['text as labels'] = lambda rng: iter(tuple, None)"
    ),
    "did not come in 0.5 s. It was at line .*while rng": declared(
        "@accuracy.cases('text as labels ', points=1e-10)\n"
        "def _(rng):\n    while rng.random() < 2: pass\n    yield ()"
    ),
    "must yield tuples": declared("accuracy._generators['text as labels'] = lambda rng: None"),
    "must take the exercise's arguments": declared(
        "@accuracy.mistake('new')\ndef _(only):\n    'Message.'"
    ),
    "(?s)accuracy does not do what its docstring's example shows.*0.25.*0.75": in_cell(
        "accuracy", "    0.75", "    0.25"
    ),
    r"a1_knn.py, line \d+: ZeroDivisionError": declared("1 / 0"),
    "uses .*loans.csv, which students would not get.*FILES": lambda course: (
        (course.source_folder / A1 / "loans.csv").touch(),
        in_cell("about_knn_predict", "Say the", "Read `open('loans.csv')`. Say the")(course),
    ),
}


def everything_in(course):
    """Each folder and file that a release may write, with its bytes."""
    paths = [*course.path("release").rglob("*"), *course.root.glob("*.*")]
    return {p: p.is_file() and p.read_bytes() for p in paths if p.name != ".evalcourse.lock"}


@contextlib.contextmanager
def refused(course, cause):
    before = everything_in(course)
    with pytest.raises(CourseError, match=cause):
        yield
    assert everything_in(course) == before


def copy_assignment(course, name):
    (course.source_folder / name).mkdir()
    shutil.copy(course.source_folder / f"{A1}.py", course.source_folder / f"{name}.py")
    path = course.source_folder / name / f"{name}.ipynb"
    return Path(shutil.copy(course.source_folder / A1 / f"{A1}.ipynb", path))


@pytest.fixture
def course(tmp_path):
    """A released course. It keeps the first exercise alone, as the rest would only take time."""
    return open_course(Path(shutil.copytree(small_course(), tmp_path / "course")))


@functools.cache
def small_course():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    course = released_course(folder)
    others = [name for name in RIGHT if name != "accuracy" and name in SOURCE.exercises]
    ids = {*others, *(f"check_{name}" for name in others)}
    edit_notebook(
        course, lambda nb: nb.update(cells=[c for c in nb.cells if grade_id(c) not in ids])
    )
    declared(f"del {', '.join(others)}")(course)
    release_quietly(course, A1)
    return course.root


@pytest.mark.parametrize("cause", FAULTS)
def test_release_refuses_and_leaves_the_last_release_alone(course, cause, monkeypatch):
    monkeypatch.setattr(cases, "DRAW_SECONDS", 0.5)
    FAULTS[cause](course)
    with refused(course, cause):
        release_quietly(course, A1)


@pytest.mark.parametrize(
    ("lecture", "cause"),
    [
        (small_notebook(f"`{REFERENCE}`"), "01.ipynb would show students the solution"),
        (
            small_notebook("", "def share(a, b):\n    return float(np.mean(a == b))"),
            "01.ipynb would show students the solution .* other names",
        ),
        pytest.param(small_notebook("", "1 / 0"), "ZeroDivisionError", marks=pytest.mark.slow),
    ],
)
def test_a_faulty_lecture_leaves_no_trace(course, lecture, cause):
    for path in (course.root / "lectures").iterdir():
        path.unlink()
    nbformat.write(lecture, course.root / "lectures" / "01.ipynb")
    (course.root / ".cache").mkdir()
    copy_assignment(course, "b4")
    with refused(course, cause):
        release(course, ["b4"], pages=True, report=print)


def test_a_disk_too_full_for_the_release_changes_nothing(course, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left")

    in_cell("title", "90 minutes", "two hours")(course)
    with refused(course, "cannot be written .No space"), monkeypatch.context() as patch:
        patch.setattr("evalcourse.lab.writing.open", full, raising=False)
        release_quietly(course)


@pytest.mark.parametrize("file", ["student-edition.zip", "b4.checks.json"])
def test_a_file_that_cannot_be_replaced_is_written_by_the_next_command(course, monkeypatch, file):
    def write(path, data):
        if path.name == file:
            raise OSError(errno.EACCES, "Open in another program")
        write_atomically(path, data)

    copy_assignment(course, "b4")
    (course.path("release", A1) / "stale.csv").touch()
    with monkeypatch.context() as patch, pytest.raises(CourseError, match="(?s)Open in.*finishes"):
        patch.setattr(pending, "write_atomically", write)
        release_quietly(course)
    open_course(course.root)
    assert not (course.path("release", A1) / "stale.csv").exists()
    assert (course.path("release", "b4") / "b4.checks.json").exists()
    assert any("b4" in name for name in members_of((course.root / pending.EDITION).read_bytes()))


def test_a_release_killed_at_any_write_is_finished_by_the_next_command(course, tmp_path):
    def handed_out(course):
        paths = [*course.path("release", A1).iterdir()]
        edition = members_of((course.root / pending.EDITION).read_bytes())
        with course.gradebook() as gradebook:
            points = gradebook.find_grade_cell("explain_scaling", A1, A1).max_score
        notebook = edition[f"notebooks/assignments/{A1}/{A1}.ipynb"]
        return points, notebook, {path.name: path.read_bytes() for path in paths}

    set_points("explain_scaling", 6)(course)
    declared("accuracy.hints.append('A new hint.')")(course)
    before, results = handed_out(course), []
    for writes in range(1, 20):
        copy = open_course(Path(shutil.copytree(course.root, tmp_path / str(writes))))
        with killed_after(writes) as kill:
            release_quietly(copy, A1)
        if writes == 1:
            assert handed_out(copy) == before
        copy = open_course(copy.root)
        refuse_unreleased_changes(copy.assignment(A1), copy.path("release", A1))
        results.append(handed_out(copy))
        if not kill.happened:
            break
    assert len(results) >= 4 and results[-1][0] == 6
    assert all(result == results[-1] for result in results)


def test_a_stray_file_in_the_source_is_left_out_and_named(course):
    (course.source_folder / A1 / "answers.txt").touch()
    said = []
    edition = release(course, [A1], pages=False, report=said.append)
    assert not [name for name in members_of(edition.read_bytes()) if "answers.txt" in name]
    assert re.search(r"Left out: .*answers.txt.*FILES = \['answers.txt'\]", "\n".join(said))


def test_a_locked_gradebook_gets_one_line_and_changes_nothing(course):
    course.folders.db_url += "?timeout=0"
    in_cell("title", "90 minutes", "two hours")(course)
    with contextlib.closing(sqlite3.connect(course.root / "gradebook.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM assignment")  # which holds up only the last step, the commit
        with refused(course, "gradebook cannot be used .database is locked"):
            release_quietly(course, A1)


def test_an_unfinished_assignment_stops_no_other_but_keeps_its_secrets(course):
    secret = "return sum(weights * errors) / sum(weights) + smoothing_term"
    path = copy_assignment(course, "b5")
    (course.source_folder / "b5.py").write_text("def unfinished(", encoding="utf-8")
    draft = nbformat.read(path, 4)
    stub = course.assignment(A1).released.cells[position(draft, "accuracy")].source
    draft.cells[position(draft, "accuracy")].source = stub
    draft.cells.append(new_code_cell(f"### BEGIN SOLUTION\n{secret}\n### END SOLUTION"))
    texts = [nbformat.writes(draft), "<<<<<<< HEAD\n" + nbformat.writes(draft)]
    for text in texts:
        path.write_text(text, encoding="utf-8")
        release_quietly(course, A1)
    declared(f"accuracy.hints.append({secret!r})")(course)
    for text in texts:
        path.write_text(text, encoding="utf-8")
        with refused(course, "would show students the solution in b5"):
            release_quietly(course, A1)


def test_no_released_assignment_leaves_the_zip_unmentioned(course):
    copy_assignment(course, "b4")
    (course.source_folder / f"{A1}.py").unlink()
    assert any(A1 in name for name in members_of(release_quietly(course, "b4").read_bytes()))
    shutil.copy(course.source_folder / "b4.py", course.source_folder / f"{A1}.py")
    shutil.rmtree(course.path("release", A1))
    said = []
    release(course, ["b4"], pages=False, report=said.append)
    assert f"run `evalcourse release {A1}`" in "\n".join(said)


def test_an_assignment_that_was_deleted_leaves_the_zip(course):
    copy_assignment(course, "b4")
    (course.source_folder / f"{A1}.py").unlink()
    shutil.rmtree(course.source_folder / A1)
    said = []
    edition = release(course, ["b4"], pages=False, report=said.append)
    assert not any(A1 in name for name in members_of(edition.read_bytes()))
    assert f"Left out: {A1}" in "\n".join(said)


@pytest.mark.slow
def test_a_cell_above_the_exercises_can_use_the_assignments_files(course, tmp_path):
    files = {"rows.csv": b"1\n", "shared.py": b"ONE = 1"}
    hand_in(course.source_folder / A1, files)
    code = "import shared\nimport numpy as np\none = shared.ONE * float(np.loadtxt('rows.csv'))"
    in_cell("setup", "import numpy as np", code)(course)
    in_cell("accuracy", "return float", "return one * float")(course)
    with refused(course, "rows.csv, which students would not get"):
        release_quietly(course, A1)
    declared(f"FILES = {list(files)}")(course)
    release_quietly(course, A1)
    source = course.assignment(A1)
    right = right_answers(source)
    adds = right | {"accuracy": right["accuracy"].replace("one *", "shared.MINE *")}
    work = {"s": answered(source, right), f"adds/{A1}": answered(source, adds)}
    work["adds/shared.py"] = b"ONE = MINE = 1"
    grade_class(course, A1, hand_in(tmp_path / "in", work))
    assert grades(course)["adds"]["accuracy"] == "2"
    assert grades(course)["s"]["accuracy"] == "2" and "shared" not in sys.modules


@pytest.mark.slow
def test_a_lecture_imports_a_module_beside_it_and_is_told_of_one_that_students_lack(course):
    lecture = small_notebook("# Ours", "import pandas as pd\nfrom ours import ONE\nimport json")
    nbformat.write(lecture, course.lectures_folder / "ours.ipynb")
    hand_in(course.lectures_folder, {"ours.py": b"ONE = 1"})
    said = []
    release(course, [A1], pages=False, report=said.append)
    [warning] = [line for line in said if " imports " in line]
    assert "lectures/ours.ipynb imports pandas, which" in warning


def test_what_only_looks_like_a_leak_is_released(course, capsys):
    def change(source):
        rest = new_markdown_cell("And so the baseline wins.")
        source.cells.insert(position(source, WRITTEN) + 1, rest)
        tried = new_code_cell("print('tried'); accuracy(np.ones(2), np.ones(2))")
        source.cells.insert(position(source, "check_accuracy"), tried)

    edit_notebook(course, change)
    in_cell("about_knn_predict", "Say the", "\n```\ndef accuracy(a, b): ...\n```\nSay the")(course)
    ours = "np.array(scores)"
    assert ours in (PACKAGE / "explore/roc.py").read_text(encoding="utf-8")
    region = f"scores = []\n    ### BEGIN SOLUTION\n    {ours}\n    ### END SOLUTION\n    ### BEGIN"
    in_cell("accuracy", "### BEGIN", region)(course)
    said = []
    release(course, [A1], pages=False, report=said.append)
    assert "students will see 'And so the baseline wins.' below" in "\n".join(said)
    assert "tried" not in capsys.readouterr().out


def test_a_notebook_among_an_assignments_files_is_handed_out_unread(course):
    hand_in(course.source_folder / A1, {"to_repair.ipynb": b"{"})
    declared("FILES = ['to_repair.ipynb']")(course)
    members = members_of(release_quietly(course, A1).read_bytes())
    assert members[f"notebooks/assignments/{A1}/to_repair.ipynb"] == b"{"


def test_an_analysis_that_cannot_run_is_named(course):
    added("@evalcourse.analysis\ndef one(accuracy):\n    return {'n': [np.pi for _ in 'a']}")(
        course
    )
    added("@analysis\ndef two(n, acuracy):\n    import os\n    print(os, n)")(course)
    said = []
    release(course, [A1], pages=False, report=said.append)
    faults = re.findall(r"Warning: the analysis (one|two) in a1_knn (.*?),", "\n".join(said))
    assert faults == [("one", "uses np"), ("two", "asks for acuracy")]
    assert not [fault for name in ASSIGNMENTS for fault in broken_analyses(source_of(name))]


def test_a_mistake_may_always_raise(course):
    mistake("a[len(a)]")(course)
    release_quietly(course, A1)
    key = read_check_file(course.path("release", A1) / f"{A1}.checks.json")["accuracy"]
    outcomes = observe(lambda a, b: b[len(b)], [case.arguments for case in key.cases])
    assert judge(key, outcomes).mistake == "new"


@pytest.mark.parametrize(
    ("shown", "holds"),
    [
        ("(0.667, [1, 20])", True),
        ("(np.float64(0.67), array([ 1., 20.]))", True),
        ("(...0.6666..., ...)", True),
        ("(0.666, [1, 20])", False),
        ("(0.667, [-1, 20])", False),
        ("(1, [1, 20])", False),
        ("(0.667, [1, 20, 0])", False),
        ("Traceback (most recent call last):\nValueError", False),
    ],
)
def test_an_example_is_read_as_a_person_would(shown, holds):
    exercise = Exercise("f", lecture="", hints=[])
    exercise.reference = lambda: None
    exercise.reference.__doc__ = (
        f">>> import numpy\n>>> numpy.float64(2 / 3), numpy.array([1, 20])\n{shown}"
    )
    with contextlib.nullcontext() if holds else pytest.raises(CourseError, match="example"):
        refuse_wrong_examples(exercise)


def set_points(name, points):
    def change(source):
        source.cells[position(source, name)].metadata.nbgrader.points = points

    return lambda course: edit_notebook(course, change)


CHANGES = {
    "accuracy has other right results": in_cell("accuracy", "y_true == y_pred", "y_true != y_pred"),
    "accuracy has other visible cases": declared(
        "accuracy._generators['text as labels'] = lambda rng: [(rng.random(1), rng.random(1))]"
    ),
    "accuracy has other groups": declared("accuracy._points['text as labels'] += 1e-10"),
    "explain_scaling was worth 3 points, and is now worth 6": set_points("explain_scaling", 6),
    "a1_knn is not released": lambda course: shutil.rmtree(course.path("release", A1)),
}


@pytest.mark.parametrize("cause", CHANGES)
def test_a_source_that_asks_for_something_else_is_told_from_the_release(course, cause):
    CHANGES[cause](course)
    with pytest.raises(CourseError, match=f"{cause}.*evalcourse release {A1}"):
        refuse_unreleased_changes(course.assignment(A1), course.path("release", A1))


def test_other_edits_are_no_difference(course):
    in_cell("title", "90 minutes", "two hours")(course)
    in_cell("accuracy", "np.mean(y_true == y_pred)", "1 - np.mean(y_true != y_pred)")(course)
    mistake("7")(course)
    declared("accuracy.hints.clear(); accuracy._points = dict(reversed(accuracy._points.items()))")(
        course
    )
    refuse_unreleased_changes(course.assignment(A1), course.path("release", A1))


@pytest.fixture
def formgrader(course, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    return NbGraderAPI(course.folders, config=course.config)


def test_stock_generate_is_held_to_the_same_proof_and_keeps_the_earlier_release(course, formgrader):
    (course.source_folder / A1 / "answers.txt").touch()
    before = everything_in(course)
    result = formgrader.generate_assignment(A1)
    assert not result["success"]
    assert re.fullmatch(r"\[ERROR\] .*answers.txt would go to students.*\n", result["log"])
    assert everything_in(course) == before
    declared("FILES = ['answers.txt']")(course)
    assert formgrader.generate_assignment(A1)["success"]
    released = {path.name: path.read_bytes() for path in course.path("release", A1).iterdir()}
    assert released == course.assignment(A1).student_files()
    assert released.keys() == {"answers.txt", f"{A1}.ipynb", f"{A1}.checks.json"}


def test_stock_autograde_refuses_a_changed_source_before_it_deletes_anything(course, formgrader):
    for step in ("submitted", "autograded"):
        hand_in(course.path(step, A1, "one"), {A1: notebook()})
    CHANGES["accuracy has other right results"](course)
    result = formgrader.autograde(A1, "one")
    assert not result["success"]
    assert "accuracy has other right results" in result["log"]
    assert (course.path("autograded", A1, "one") / f"{A1}.ipynb").exists()


def test_nbgraders_header_permissions_and_hooks_apply(course):
    called = []

    def before(assignment, student, notebooks):
        in_cell("title", "90 minutes", "two hours")(course)
        called.append(Path(*notebooks).name)

    course.config.GenerateAssignment.pre_convert_hook = before
    course.config.GenerateAssignment.post_convert_hook = lambda assignment, **_: called.append(
        assignment
    )
    nbformat.write(small_notebook("Work alone."), course.root / "header.ipynb")
    course.config.IncludeHeaderFooter.header = "header.ipynb"
    course.config.GenerateAssignment.permissions = 444
    release_quietly(course, A1)
    path = course.path("release", A1) / f"{A1}.ipynb"
    assert nbformat.read(path, 4).cells[0].source == "Work alone."
    assert not path.stat().st_mode & 0o222
    assert b"two hours" in path.read_bytes()
    assert called == [f"{A1}.ipynb", A1]


def add_the_manuals_exercise(course):
    page = (PACKAGE.parent / "docs" / "exercises.md").read_text(encoding="utf-8")
    answer, test, declaration, _, slips = map(
        textwrap.dedent, re.findall(r"```python\n(.*?) *```", page, re.S)
    )
    cells = [
        new_markdown_cell("Return the error rate."),
        new_code_cell(answer),
        new_code_cell(test),
    ]
    common = {"schema_version": 3, "task": False}
    cells[1].metadata.nbgrader = common | {"grade_id": "error_rate", "solution": True}
    cells[1].metadata.nbgrader.update(grade=False, locked=False)
    cells[2].metadata.nbgrader = common | {"grade_id": "check_error_rate", "solution": False}
    cells[2].metadata.nbgrader.update(grade=True, locked=True, points=2)

    def insert(source):
        place = position(source, "about_analysis")
        source.cells[place:place] = cells

    edit_notebook(course, insert)
    declared(declaration + slips)(course)


@pytest.mark.slow
def test_an_exercise_is_added_as_the_manual_says(tmp_path):
    course = released_course(tmp_path)
    add_the_manuals_exercise(course)
    release_quietly(course, A1)
    assert "error_rate" in read_check_file(course.path("release", A1) / f"{A1}.checks.json")

    source = course.assignment(A1)
    wrong = RIGHT | {"error_rate": "def error_rate(a, b): return np.sum((a != b)[:-1])"}
    files = {"right": answered(source, right_answers(source)), "wrong": answered(source, wrong)}
    grade_class(course, A1, hand_in(tmp_path / "class", files))
    rows = grades(course).values()
    assert [(row["status"], row["error_rate"]) for row in rows] == [
        ("graded", "2"),
        ("graded", "0"),
    ]
    assert [row["explain_scaling"] for row in rows] == ["0", "0"]  # the new statement is no answer
    feedback = course.feedback_page(A1, "wrong").read_text(encoding="utf-8")
    assert "never look at the last row" in feedback and "Return their share" in feedback


@pytest.mark.slow
def test_a_graded_assignment_can_be_released_again_but_not_with_new_cells(tmp_path):
    course = released_course(tmp_path)
    grade_class(course, A1, hand_in(tmp_path / "class", {"one": notebook()}))
    in_cell("title", "90 minutes", "two hours")(course)
    release_quietly(course, A1)
    add_the_manuals_exercise(course)
    with pytest.raises(CourseError, match="has graded submissions.*check_error_rate, error_rate"):
        release_quietly(course, A1)
    assert "two hours" in (course.path("release", A1) / f"{A1}.ipynb").read_text(encoding="utf-8")


def test_init_overwrites_nothing_and_each_course_has_its_own_seed(tmp_path):
    first, second = (init_course(tmp_path / name) for name in ("Autumn '26 é", "b"))
    assert first.seed != second.seed
    with contextlib.closing(sqlite3.connect(first.root / "gradebook.db")) as gradebook:
        [[version]] = gradebook.execute("SELECT * FROM alembic_version")
    assert list(Path(ALEMBIC_DIR).glob(f"versions/{version}_*.py"))
    with pytest.raises(CourseError, match="not an empty folder"):
        init_course(first.root)
    with pytest.raises(CourseError, match="not a course folder"):
        open_course(tmp_path)
    with pytest.raises(CourseError, match="special meaning"):
        init_course(tmp_path / "ml [2026]")
    (first.root / "evalcourse.json").write_text('{"version": 3}', encoding="utf-8")
    with pytest.raises(CourseError, match="newer evalcourse"):
        open_course(first.root)
