"""An instructor's own problems and quizzes reach students, and no problem's code does."""

import json
import subprocess
import sys

import nbformat
import pytest

from evalcourse.errors import CourseError
from evalcourse.staff.first_cell import packed_files
from evalcourse.staff.release.edition import Edition
from evalcourse.staff.release.steps import release
from evalcourse.staff.update import update_course
from tests.lectures.test_quizzes import MINE
from tests.problems.own import DECLARATION
from tests.staff.courses import A1, unreleased_course
from tests.staff.release.support import members_of, notebook

PRACTICE = "evalcourse/quizzes/practice"


def write_lecture(folder, name, quiz):
    code = f'from evalcourse.quiz import quiz\n# quiz("retired")\nquiz("{quiz}")'
    nbformat.write(notebook("# Mine", code), folder / f"{name}.ipynb")


@pytest.mark.slow
def test_own_and_edited_problems_reach_the_package_the_page_and_the_standalone_notebook(tmp_path):
    course, said = unreleased_course(tmp_path / "course"), []
    problems, lectures = course.root / "problems", course.lectures_folder
    for path in problems.iterdir():
        if path.stem != "knn":
            path.unlink()
    knn = (problems / "knn.py").read_text(encoding="utf-8")
    (problems / "knn.py").write_text(knn.replace("a new point", "an oyster"), encoding="utf-8")
    (problems / "f1.py").write_text(DECLARATION.replace("01_knn", "05b_mine"), encoding="utf-8")
    lost = DECLARATION.replace('"f1"', '"lost"').replace("01_knn", "01_kNN")
    (problems / "lost.py").write_text(lost, encoding="utf-8")
    (lectures / "mine.toml").write_text(MINE)
    write_lecture(lectures, "05b_mine", "mine.toml")
    (lectures / "01_knn.ipynb").unlink()
    assert update_course(course) == ["The course is up to date."]

    files = members_of(release(course, [A1], pages=True, report=said.append).read_bytes())
    [edited] = json.loads(files[f"{PRACTICE}/01_knn.json"])
    assert edited["ask"].startswith("Classify an oyster") and len(edited["sets"]) == 20
    assert json.loads(files[f"{PRACTICE}/04_roc_auc.json"]) == []
    for page in ("05b_mine.html", "05b_mine.slides.html"):
        text = files[f"pages/lectures/{page}"].decode()
        assert "Is 1 &lt; 2?" in text and "Score this classifier." in text and "Set 20 of" in text
    carried = dict(packed_files(files["standalone/05b_mine.ipynb"].decode()))
    first, *_ = nbformat.reads(files["standalone/05b_mine.ipynb"].decode(), 4).cells
    show = f"{first.source}\nfrom evalcourse.quiz import quiz\nprint(ascii(quiz('mine.toml')))"
    (tmp_path / "alone.py").write_text(show, encoding="utf-8")
    shown = subprocess.check_output([sys.executable, "alone.py"], cwd=tmp_path, text=True)
    assert "Is 1 < 2?" in shown and "Score this classifier." in shown
    assert [line for line in said if "lecture 01_kNN, which is not in lectures/" in line]
    for name, data in (files | carried).items():
        assert "problems/" not in name and "exams/" not in name and ".practice" not in name
        assert b"def precision(counts" not in data and b".slip(" not in data


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "there is no lectures/mine.toml"), ("ask = 1", "mine.toml must hold questions")],
)
def test_a_quiz_that_would_fail_stops_a_release_without_pages_too(tmp_path, text, message):
    write_lecture(tmp_path, "05b_mine", "mine")
    if text:
        (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(CourseError, match=message):
        _ = Edition({}, lectures=tmp_path).own_practice
