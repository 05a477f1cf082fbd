"""A course that its instructor has changed: lectures, `update`, `new` and `--solutions`."""

import functools
import re
import shutil
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import nbformat
import pytest
from typer.testing import CliRunner

import evalcourse
from evalcourse.checks import notebook as checks
from evalcourse.cli import build_app
from evalcourse.errors import CourseError
from evalcourse.lab.manifest import MANIFEST
from evalcourse.paths import NOTEBOOKS
from evalcourse.staff import update
from evalcourse.staff.assignment.starting import start_assignment
from evalcourse.staff.course import init_course, open_course
from evalcourse.staff.originals import originals
from evalcourse.staff.release.edition import Edition
from evalcourse.staff.release.links import unlink_dead
from evalcourse.staff.release.notebooks import missing_lectures
from evalcourse.staff.release.steps import release
from tests.staff.courses import A1
from tests.staff.release.support import ASSIGNMENTS, dead_links, members_of, notebook, prose
from tests.staff.stock import nbgrader
from tests.test_workfolder import METADATA_EDITS

B1 = "b1_baselines"
ORIGINALS = originals()


@pytest.fixture
def course(tmp_path):
    course = init_course(tmp_path / "course")
    start_assignment(course.source_folder, B1)
    return course


def released(course, *names, **options):
    """The zip's members, and what `release` said."""
    said = []
    edition = release(course, names, pages=False, report=said.append, **options)
    return members_of(edition.read_bytes()), "\n".join(said)


def replace_in(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_students_get_the_lectures_as_the_instructor_left_them(course):
    lectures = course.root / "lectures"
    for path in lectures.glob("*.ipynb"):
        if path.name[:2] not in ("03", "04", "07"):
            path.unlink()
    replace_in(lectures / "04_roc_auc.ipynb", "# 04 Thresholds, ROC and AUC", "# Week 2: ROC")
    own = notebook(
        "# Our | data\nIt takes about 20 minutes. ![](fig%201.png) ![A cat](cat.png)",
        "open('data/é.csv')",
    )
    nbformat.write(own, lectures / "05_ours.ipynb")
    (lectures / "data").mkdir()
    for name in (
        "fig 1.png",
        "data/é.csv",
        "grades-2026.csv",
        "Thumbs.db",
        "03_confusion_matrices.new.ipynb",
    ):
        (lectures / name).write_bytes(b"\xff")

    members, said = released(course, "a3_confusion", B1)
    assert {n.removeprefix("notebooks/lectures/") for n in members if "notebooks/lec" in n} == {
        *("03_confusion_matrices.ipynb", "04_roc_auc.ipynb", "07_macro_micro.ipynb"),
        *("05_ours.ipynb", "fig 1.png", "data/é.csv"),
    }
    assert said.count("Left out") == 1 and "Left out: lectures/grades-2026.csv" in said
    assert dead_links(members) == set()
    index = prose(members["notebooks/index.ipynb"])
    rows = [line.split(" | ") for line in index.splitlines() if line.startswith(("| [", "| ↳"))]
    assert [row[0] for row in rows] == [
        "| [03 Confusion matrices](lectures/03_confusion_matrices.ipynb)",
        "| ↳ [Assignment 3](assignments/a3_confusion/a3_confusion.ipynb)",
        "| [Week 2: ROC](lectures/04_roc_auc.ipynb)",
        "| [Our / data](lectures/05_ours.ipynb)",
        "| [07 Macro and micro averages](lectures/07_macro_micro.ipynb)",
        "| ↳ Assignment 5 (not yet released)",
        f"| ↳ [Assignment: {B1}](assignments/{B1}/{B1}.ipynb)",
    ]
    minutes = sum(int(row[2]) for row in rows[2:6])
    assert float(rows[5][3].strip("*| ")) == pytest.approx(minutes / 60, abs=0.25)
    assert "Start with [03 Confusion matrices]" in index
    glossary = prose(members["notebooks/glossary.ipynb"])
    assert "Positive class" in glossary
    assert not any(text in glossary for text in ("## 01", "Manhattan", "not in this course"))
    warnings = [line for line in said.splitlines() if line.startswith("Warning")]
    assert len(warnings) == 2
    assert "05_ours.ipynb links to lectures/cat.png" in warnings[0]
    assert f"{B1} needs the lecture 01_knn" in warnings[1]

    shutil.rmtree(lectures)
    members, _ = released(course, B1)
    assert not [name for name in members if "lectures/" in name]
    assert dead_links(members) == set()


def test_an_assignment_needs_the_lectures_that_its_opening_names():
    needs = functools.partial(missing_lectures, "a9_capstone", ASSIGNMENTS["a9_capstone"])
    assert needs(["lectures/04_roc_auc.ipynb"]) == ["02", "10", "11_misleading_tests"]


@pytest.mark.parametrize("plan", [2, 3, 4])
def test_the_manuals_plans_teach_each_lecture_before_it_is_needed(plan):
    page = (NOTEBOOKS.parent / "docs" / "instructors.md").read_text(encoding="utf-8")
    weeks = [row.split("|")[plan] for row in re.findall(r"^\| \d+ \|.*", page, re.MULTILINE)]
    assert len(weeks) >= 12
    taught = []
    for week in weeks:
        for number in re.findall(r"\b\d\d\b", week):
            taught += [path.name for path in NOTEBOOKS.glob(f"lectures/{number}_*")]
        for name in re.findall(r"`(\w+)`", week):
            assert missing_lectures(name, ASSIGNMENTS[name], taught) == []


def test_the_whole_course_keeps_its_index_and_glossary_as_written():
    for name, data in Edition(ASSIGNMENTS).work_folder.items():
        if name.endswith(".ipynb"):
            assert prose(data) == prose((NOTEBOOKS / name).read_bytes()), name


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ('[a](x.csv "title"), [b [1]](<x y.csv>), [c](x(1).csv#top)', "a (?), b [1] (?), c (?)"),
        ("[![a](x.png)](here.png) [![b](here.png)](x.png)", "[a (?)](here.png) ![b](here.png) (?)"),
        ('<img src="x.png" alt="a">\n[a]: x.csv', '<img alt="a">\n'),
        (r"$5, ![a](C:\me\here.png) or $6", "$5, a (?) or $6"),
        ("`f[i](x)`\n```\nf[i](x)\n```\n$f[i](x)$ $$\nE[f](x)$$", None),
        ("    rules[0](x), grid[i][j](x)", None),
        ("[a](https://example.org/x) ![b](attachment:b.png) [c](#Up) [d](../lectures/)", None),
    ],
)
def test_only_dead_links_are_touched(text, mended):
    lecture = notebook(text)
    unlink_dead("lectures/01.ipynb", lecture, ["lectures/here.png"], lambda name, target: "?")
    assert lecture.cells[0].source == (mended or text)


def upgrade(course, monkeypatch, changes):
    """Update to a package in which each named file has one text in place of another."""
    files = dict(ORIGINALS)
    for name, (old, new) in changes.items():
        assert old.encode() in files.setdefault(name, b"")
        files[name] = files[name].replace(old.encode(), new.encode())
    monkeypatch.setattr(update, "originals", lambda source: files)
    return "\n".join(update.update_course(course))


NOTEBOOK, DECLARATIONS = f"source/{A1}/{A1}.ipynb", f"source/{A1}.py"


def test_update_replaces_what_was_left_alone_and_keeps_every_edit(course, monkeypatch):
    assert upgrade(course, monkeypatch, {}) == "The course is up to date."
    plain, edited, deleted = sorted(name for name in ORIGINALS if name.startswith("lec"))[:3]
    course.path("release", A1).mkdir(parents=True)
    replace_in(course.root / edited, "# 02", "# Week 2")
    (course.root / deleted).unlink()
    draft = nbformat.read(course.root / NOTEBOOK, 4)
    [written] = [cell for cell in draft.cells if cell.id == "explain_scaling"]
    written.metadata.nbgrader.points = 6
    nbformat.write(draft, course.root / NOTEBOOK)
    changes = dict.fromkeys([plain, edited, deleted, NOTEBOOK], ('"# ', '"# Corrected '))
    changes |= {"lectures/data.csv": ("", "1,2"), DECLARATIONS: ("hints=[", "hints=['New.', ")}

    said = upgrade(course, monkeypatch, changes)
    corrected = [path for path in course.root.rglob("*.ipynb") if b"Corrected" in path.read_bytes()]
    assert {path.name for path in corrected} == {
        *("01_knn.ipynb", "02_cross_validation.new.ipynb", f"{A1}.new.ipynb")
    }
    assert all(path.name in said for path in corrected)
    assert not (course.root / deleted).exists()
    assert f"Before you grade it: evalcourse release {A1}" in said
    assert upgrade(course, monkeypatch, changes) == "The course is up to date."
    members, _ = released(course, A1)
    assert not [name for name in members if ".new" in name]
    assert b"# Week 2" in members[f"notebooks/{edited}"]
    assert (course.root / "lectures/data.csv").read_bytes() == b"1,2"
    assert b"New." in members[f"notebooks/assignments/{A1}/{A1}.checks.json"]
    assert course.assignment(A1).maxima["explain_scaling"] == 6


@pytest.mark.parametrize("edit", METADATA_EDITS.values(), ids=METADATA_EDITS)
def test_update_keeps_a_lecture_whose_metadata_alone_was_edited(course, monkeypatch, edit):
    name = "lectures/01_knn.ipynb"
    lecture = nbformat.read(course.root / name, 4)
    edit(lecture)
    nbformat.write(lecture, course.root / name)
    assert f"Kept your {name}" in upgrade(course, monkeypatch, {name: ("# 01", "# One")})
    assert nbformat.read(course.root / name, 4) == lecture


def test_update_holds_back_half_an_assignment_that_does_not_fit_the_other(course, monkeypatch):
    replace_in(course.root / NOTEBOOK, "# Assignment 1", "# Homework 1")
    said = upgrade(course, monkeypatch, {DECLARATIONS: ("points=1)", "points=2)")})
    assert f"Kept {A1}, since your edits do not fit" in said
    assert (course.root / DECLARATIONS).read_bytes() == ORIGINALS[DECLARATIONS]
    assert b"points=1)" not in (course.source_folder / f"{A1}.new.py").read_bytes()


def test_update_keeps_the_cases_of_an_assignment_that_students_are_working_on(course, monkeypatch):
    released(course, A1)
    said = upgrade(course, monkeypatch, {NOTEBOOK: ("y_true == y_pred", "y_true != y_pred")})
    assert f"Kept {A1}, since it is out" in said
    assert (course.root / NOTEBOOK).read_bytes() == ORIGINALS[NOTEBOOK]
    assert b"y_true != y_pred" in (course.source_folder / A1 / f"{A1}.new.ipynb").read_bytes()


def test_a_graded_course_of_the_first_format_is_updated_and_keeps_its_grades(tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).parents[2] / "stored" / "format-1.zip") as stored:
        stored.extractall(tmp_path)
    assert not (tmp_path / "course" / MANIFEST).exists()
    course = open_course(tmp_path / "course")
    before, _ = released(course, A1)
    assert sum(name.startswith("notebooks/lectures/") for name in before) >= 11

    said = upgrade(course, monkeypatch, {NOTEBOOK: ("y_true == y_pred", "y_true != y_pred")})
    assert f"Kept {A1}, since it has grades" in said
    assert not (course.source_folder / "a2_cross_validation").exists()  # it had been deleted
    after, _ = released(course, A1)
    same = [name for name in before if name.startswith(("notebooks/lectures/0", "notebooks/ass"))]
    assert [name for name in same if before[name] != after[name]] == []


@pytest.mark.parametrize("name", [B1.upper(), A1, "../up", "two words", ""])
def test_new_overwrites_nothing_and_takes_only_a_plain_name(course, name):
    with pytest.raises(CourseError, match="exists already|cannot name an assignment"):
        start_assignment(course.source_folder, name)


def test_an_authors_checks_follow_the_files_as_they_now_are(course, monkeypatch, capsys):
    folder = course.source_folder / B1
    monkeypatch.chdir(folder)
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    (folder / f"{B1}.checks.json").write_text("copied here once, and out of date", encoding="utf-8")
    names = {"__name__": "__notebook__"}
    replace_in(folder / f"{B1}.ipynb", "# noqa: F401", "\\nhint('baseline_accuracy')")
    for cell in nbformat.read(folder / f"{B1}.ipynb", 4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    assert "69% of the test loans" in capsys.readouterr().out

    def baseline_accuracy(y_train, y_test):
        return names["baseline_accuracy"](y_test, y_test)

    replace_in(course.source_folder / f"{B1}.py", "A model may learn", "Always learn")
    with pytest.raises(checks.CheckFailed, match="Always"):
        evalcourse.check(baseline_accuracy)
    replace_in(folder / f"{B1}.ipynb", "argmax", "argmin")
    with pytest.raises(checks.CheckFailed, match="docstring's"):
        evalcourse.check(names["baseline_accuracy"])


def test_nbgrader_validates_a_source_notebook(course):
    said = nbgrader("validate", f"source/{B1}/{B1}.ipynb", cwd=course.root)
    assert "Your notebook passes all the tests" in said


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # from nbgrader's add_submission
def test_solutions_wait_for_the_due_date_or_a_yes_and_then_stay(course):
    def publish(*options, answer=""):
        arguments = ["release", "--solutions", B1, "--no-pages", "--course", str(course.root)]
        return CliRunner().invoke(build_app(), [*arguments, *options], input=answer)

    def due_in(days, extension=0):
        with course.gradebook() as gradebook:
            gradebook.update_or_create_assignment(B1, duedate=datetime.now() + timedelta(days))
            gradebook.update_or_create_student("one")
            gradebook.update_or_create_submission(B1, "one", extension=timedelta(extension))

    for path in sorted((course.root / "lectures").iterdir())[1:]:
        path.unlink()  # they would only take time, in each of these releases
    released(course, B1)
    before = (course.root / "student-edition.zip").read_bytes()
    assert "has no due date" in publish().output
    due_in(2)
    assert f"{B1} is not due until" in publish(answer="n\n").output
    due_in(-2, extension=4)
    assert "With a student's extension" in publish(answer="\n").output
    assert (course.root / "student-edition.zip").read_bytes() == before
    assert publish(answer="y\n").exit_code == publish("--yes").exit_code == 0
    due_in(-2)
    assert publish().exit_code == 0

    members, said = released(course, A1)
    path = f"solutions/{B1}/{B1}-solutions.ipynb"
    assert path in prose(members["notebooks/index.ipynb"])
    assert f"holds the solutions of {B1}" in said
    assert b"tally.argmax()" in members[f"notebooks/{path}"]
    assert b"Hardly at all" in members[f"notebooks/{path}"]
    assert b"tally.argmax()" not in members[f"notebooks/assignments/{B1}/{B1}.ipynb"]
    shutil.rmtree(course.root / "released-solutions")
    assert not [name for name in released(course, B1)[0] if "solutions" in name]
    with pytest.raises(CourseError, match="Name the assignment"):
        released(course, solutions=True)
    replace_in(course.source_folder / f"{B1}.py", "(5, 12, 40)", "(6, 12, 40)")
    with pytest.raises(CourseError, match="differs from what students were given"):
        released(course, B1, solutions=True)
