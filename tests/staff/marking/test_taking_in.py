"""From the markers' files to the gradebook. All students and answers are generated."""

import html
import itertools
import json
import re
import shutil
from unittest import mock

import pytest

from evalcourse.errors import CourseError
from evalcourse.staff.course import open_course
from evalcourse.staff.grading import results
from evalcourse.staff.grading.log import Log
from evalcourse.staff.scoring.run import OutOfTime
from tests.staff.courses import (
    A1,
    UNGUARDED_SCALE,
    WRITTEN,
    changes,
    grades,
    hand_in,
    killed_after,
    mark_by_hand,
    notebook,
    released_course,
    run,
)
from tests.staff.marking.support import ITEMS, Marker, grade_quickly, sheet_data, written

pytestmark = pytest.mark.slow
ANSWERS = {name: f"Answer of {name}." for name in ("one", "two", "three", "four")}
ANSWERS |= {"twin": " Answer of\none.", "blank": "YOUR ANSWER HERE"}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = released_course(tmp_path_factory.mktemp("graded"))
    files = {name: written(text) for name, text in ANSWERS.items()} | {"damaged": b"{"}
    grade_quickly(course, hand_in(course.root.parent / "class", files))
    return course


@pytest.fixture
def course(graded, tmp_path):
    return copy_of(graded, tmp_path)


def copy_of(course, parent):
    return open_course(shutil.copytree(course.root, parent / "course"))


def take_in(course, *markers):
    return run(course, "mark", A1, *(marker.file() for marker in markers))


def gradebook(course, student):
    with course.gradebook() as book:
        grade = book.find_grade(WRITTEN, A1, A1, student)
        comment = book.find_comment(WRITTEN, A1, A1, student).manual_comment
        return grade.manual_score, comment, grade.needs_manual_grade


def standing(course, student):
    return grades(course)[student]["status"], grades(course)[student][WRITTEN]


def words(path):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", path.read_text(encoding="utf-8"))).split())


def report(course):
    return words(course.results(A1) / "report.html")


def hand_in_again(course, student, text):
    grade_quickly(course, hand_in(course.root.parent / "mail", {student: written(text)}))


def settle(course, student):
    [finding] = re.findall(rf"settle {A1} {student} (\w{{6}})", report(course))
    run(course, "settle", A1, student, finding)


def test_identical_answers_are_marked_once_and_formgrader_sees_the_mark(course):
    marker = Marker(course)
    assert sorted(len(a["students"]) for a in marker.data["questions"][0]["answers"]) == [
        1,
        1,
        1,
        2,
    ]
    take_in(course, marker.mark("of one", [0, 2], comment="Nearly."))
    comment = f"- {ITEMS[0].comment} (**+0.5**)\n- {ITEMS[2].comment}\n\nNearly."
    assert gradebook(course, "one") == gradebook(course, "twin") == (0.5, comment, False)
    *_, last = (row for row in changes(course) if row["student_id"] == "one")
    assert re.fullmatch(rf"#3 took in \S+json, from sheet 1 \({WRITTEN} none to 0.5\)", last["why"])
    assert f"2 of 2{ITEMS[1].text}" in report(course).replace("2 of 2 ", "2 of 2")
    hand_in_again(course, "late", ANSWERS["one"])
    assert standing(course, "late") == ("graded", "0.5")


def test_a_blank_answer_with_a_mark_is_on_no_sheet(course):
    take_in(course, Marker(course).mark("of two", score=3))
    hand_in_again(course, "two", ANSWERS["blank"])
    mark_by_hand(course, "blank", 1)
    assert not [a for a in Marker(course).data["questions"][0]["answers"] if "HERE" in a["html"]]
    assert "It is blank now" in report(course)
    settle(course, "two")
    assert (standing(course, "two"), standing(course, "blank")) == (
        ("graded", "3"),
        ("graded", "1"),
    )


def test_a_mark_for_an_answer_that_only_looks_blank_reaches_no_blank_one(course):
    files = {f"slow/{A1}.ipynb": written(ANSWERS["blank"])}
    with mock.patch.object(results, "run_and_score", side_effect=OutOfTime("too slow")):
        run(course, "grade", A1, hand_in(course.root.parent / "mail", files))
    take_in(course, Marker(course).mark("ANSWER HERE", score=3))
    assert grades(course)["slow"][WRITTEN] == "3"
    assert standing(course, "blank") == ("graded", "0")


def test_the_order_of_the_files_and_repeats_change_nothing(course, tmp_path):
    first, second = Marker(course), Marker(course)
    mark_by_hand(course, "four", 1, "From Formgrader.")
    early = first.mark("of one", [0]).mark("of two", [0, 1]).mark("of four", [0, 1]).file()
    later = first.mark("of one", [0, 1], comment="Better.").mark("of three", [3]).file()
    other = second.mark("of two", [0]).mark("of four", score=3).set_points(3, 0.75).file()

    def state(course):
        paths = [*course.path("feedback").rglob("*.html"), course.results(A1) / "report.html"]
        pages = sorted(path.read_bytes() for path in paths)
        return grades(course), pages, [gradebook(course, student) for student in ANSWERS]

    states = []
    for number, order in enumerate(itertools.permutations([early, later, other])):
        copy = copy_of(course, tmp_path / str(number))
        for file in order:
            run(copy, "mark", A1, file)
        states.append(state(copy))
    assert all(each == states[0] for each in states)
    logged = changes(copy)
    run(copy, "mark", A1, early, other, later, early)
    assert (state(copy), changes(copy)) == (states[0], logged)
    assert {student: standing(copy, student) for student in ("one", "two", "three", "four")} == {
        "one": ("graded", "1"),
        "two": ("needs_review", ""),
        "three": ("graded", "0.75"),
        "four": ("needs_review", "1"),
    }


def test_markers_who_differ_leave_no_mark_until_someone_decides(course):
    first, second = Marker(course).mark("of two", [0]), Marker(course).mark("of two", score=3)
    take_in(course, first.mark("of three", [1]).set_points(1, 1))
    said = take_in(course, second.set_points(1, 0.25))
    assert "differ on the score: 0.5 on sheet 1 and 3 on sheet 1" in said
    assert "differ on the points of the item" in grades(course)["three"]["notes"]
    assert gradebook(course, "two") == gradebook(course, "three") == (None, None, True)
    *_, last = (row for row in changes(course) if row["student_id"] == "two")
    assert last["why"].startswith("#4 took in") and last["why"].endswith("0.5 to none)")
    mark_by_hand(course, "two", 2)
    take_in(course, first, Marker(course).set_points(1, 0.75))
    assert [standing(course, s) for s in ("two", "three")] == [("graded", "2"), ("graded", "0.75")]


def test_a_mark_from_formgrader_is_never_overwritten_unseen(course):
    marker = Marker(course)
    for student in ("two", "three"):
        mark_by_hand(course, student, 2, "Mine.")
    mark_by_hand(course, "four", None, "Only a comment.")
    take_in(course, *(marker.mark(f"of {name}", [0]) for name in ("one", "two", "three", "four")))
    assert "has 2 from a TA, which counts, but sheet 1 gives 0.5" in report(course)
    assert gradebook(course, "two") == (2, "Mine.", False)
    assert gradebook(course, "four")[1].endswith("**)\n\nOnly a comment.")

    settle(course, "two")
    mark_by_hand(course, "three", None)
    mark_by_hand(course, "one", 3)  # after the sheet's mark, so on purpose
    take_in(course, marker)
    expected = {"one": "3", "twin": "0.5", "two": "2", "three": "0.5"}
    assert all(standing(course, s) == ("graded", score) for s, score in expected.items())
    assert gradebook(course, "one")[1] == f"- {ITEMS[0].comment}"

    take_in(course, marker.mark("of one", [0, 1]))
    assert [standing(course, s) for s in ("one", "twin")] == [
        ("needs_review", "3"),
        ("graded", "1"),
    ]


def test_a_comment_saved_in_a_stale_formgrader_tab_leaves_the_rubrics_feedback(course):
    marker = Marker(course).mark("of two", [0]).mark("of three", [0, 1], comment="Old.")
    take_in(course, marker)
    in_tab = {"two": "", "three": gradebook(course, "three")[1]}
    take_in(course, marker.mark("of three", [0], comment="New."))
    for student, text in in_tab.items():
        mark_by_hand(course, student, 0.5, f"{text}\nMine.")
    run(course, "mark", A1)
    line = f"- {ITEMS[0].comment} (**+0.5**)"
    assert gradebook(course, "two") == (0.5, f"{line}\n\nMine.", False)
    assert gradebook(course, "three") == (0.5, f"{line}\n\nNew.\n\nMine.", False)


def test_a_comment_alone_leaves_the_mark_for_an_earlier_answer(course):
    take_in(course, Marker(course).mark("of two", [0]))
    hand_in_again(course, "two", "Second thoughts of two.")
    marker = Marker(course).mark("of two", comment="Hm.")
    for edit in marker.edits["marks"].values():
        edit["replaces"] = {}
    take_in(course, marker)
    assert standing(course, "two") == ("needs_review", "0.5")


def test_a_mark_for_an_answer_that_has_changed_is_a_finding(course):
    marker = Marker(course).mark("of two", [0])
    take_in(course, marker)
    for student in ("two", "three"):
        hand_in_again(course, student, f"Second thoughts of {student}.")
    assert "has changed since it was marked" in take_in(course, marker.mark("of three", [0]))
    assert standing(course, "two") == ("needs_review", "0.5")
    assert standing(course, "three") == ("needs_review", "")
    take_in(course, Marker(course).mark("of two", [1, 3]).mark("of three", score=0), marker)
    assert [standing(course, s) for s in ("two", "three")] == [("graded", "1"), ("graded", "0")]
    assert ITEMS[0].comment not in gradebook(course, "two")[1]


def test_points_changed_in_the_source_change_the_marks_and_outrank_a_markers(course):
    take_in(course, Marker(course).mark("of two", [0, 1]).set_points(0, 0.25))
    source = course.source_folder / A1 / f"{A1}.ipynb"
    text = source.read_bytes().replace(b"[0.5] Names body", b"[1] Names body")
    source.write_bytes(text.replace(b"Says that its far wider", b"Its wider"))
    run(course, "mark", A1)
    assert gradebook(course, "two")[0] == 1.5


def test_late_work_moves_no_answer_to_another_marker(course):
    def shares():
        sheets = [sheet_data(course, marker)["questions"][0] for marker in (1, 2)]
        return [{answer["id"] for answer in each["answers"]} for each in sheets]

    run(course, "mark", A1, "--markers", 2)
    before = shares()
    for student in ("late", "later"):
        hand_in_again(course, student, f"Answer of {student}.")
    run(course, "mark", A1)
    assert all(old < new and len(new) == 3 for old, new in zip(before, shares(), strict=True))


def test_a_run_killed_just_after_it_changed_the_gradebook_is_no_clash(course):
    marker = Marker(course).mark("of two", [0])
    take_in(course, marker)
    with (
        mock.patch.object(Log, "add", side_effect=ZeroDivisionError),
        pytest.raises(ZeroDivisionError),
    ):
        take_in(course, marker.mark("of two", [0, 1]))
    assert gradebook(course, "two")[0] == 1
    assert "12.5 to 13, #4 took in" in take_in(course, marker)
    take_in(course, marker.mark("of two", [4]))
    assert standing(course, "two") == ("graded", "0.5")
    assert gradebook(course, "two")[1] == f"- {ITEMS[4].comment} (**+0.5**)"


def test_a_wrong_or_damaged_file_is_refused_with_the_cause(course, tmp_path):
    good = Marker(course).mark("of two", [0]).file()
    text = good.read_text()
    stored = json.loads(text)

    def with_mark(**fields):
        return json.dumps(stored | {"marks": [stored["marks"][0] | fields]})

    causes = {
        "cut short": text[:-20],
        "is not JSON": text + "}",
        "not a file of marks": json.dumps(notebook()),
        "newer evalcourse": json.dumps(stored | {"version": 3}),
        "for 'a2_cross_validation'": json.dumps(stored | {"assignment": "a2_cross_validation"}),
        "another course": json.dumps(stored | {"course": "0123456789"}),
        "not graded here": with_mark(students=["0123456789"]),
        "question 'other'": with_mark(question="other"),
        "an item that": with_mark(ticks=["gone"]),
        r"marks\[0\].score": with_mark(score=float("nan")),
        "comment": with_mark(comment="\ud83d"),
        "an item twice": with_mark(ticks=[ITEMS[0].id] * 2),
    }
    for cause, content in causes.items():
        (tmp_path / "bad.json").write_text(content)
        with pytest.raises(CourseError, match=f"bad.json.*{cause}"):
            run(course, "mark", A1, good, tmp_path / "bad.json")
    for cause, name in {"cannot be read": "absent.json", "press H": "sheet.html"}.items():
        with pytest.raises(CourseError, match=cause):
            run(course, "mark", A1, tmp_path / name)
    run(course, "mark", A1)
    assert gradebook(course, "two")[0] is None

    good.write_text(json.dumps(stored, indent=2), encoding="utf-16", newline="\r\n")
    run(course, "mark", A1, good)
    assert gradebook(course, "two")[0] == 0.5


def test_feedback_explains_each_mark_made_by_hand(course, tmp_path):
    slip = notebook(min_max_scale=UNGUARDED_SCALE, accuracy="def accuracy(a, b): return 0")
    grade_quickly(course, hand_in(tmp_path / "mail", {"slip": slip}))
    mark_by_hand(course, "slip", 3, "Name the **feature**: $x^2$.", extra=1)
    mark_by_hand(course, "slip", 3, cell="check_min_max_scale")
    mark_by_hand(course, "slip", 0, cell="check_accuracy")
    run(course, "mark", A1)
    page = words(course.feedback_page(A1, "slip"))
    assert f"{WRITTEN} 4 of 3 Your teaching assistant added 1 as extra credit" in page
    assert "✓ min_max_scale 3 of 3 Your teaching assistant gave 3, in place of the 2" in page
    assert "✗ accuracy 0 of 2 Your teaching assistant looked at this, and confirmed" in page
    assert "Name the feature: x2." in page


def test_a_student_marked_on_a_sheet_can_be_removed_and_comes_back_with_the_mark(course):
    take_in(course, Marker(course).mark("of two", [0], comment="Why?").mark("of three", [0]))
    marked = gradebook(course, "two")
    run(course, "attempts", A1, "two", "--remove", "all")
    assert "two" not in grades(course)
    run(course, "attempts", A1, "two", "--choose", 1)
    assert gradebook(course, "two") == marked

    score, comment, _ = gradebook(course, "three")
    mark_by_hand(course, "three", score, f"{comment}\n\nAdded in Formgrader.")
    marked = gradebook(course, "three")
    run(course, "attempts", A1, "three", "--remove", "all")
    run(course, "attempts", A1, "three", "--choose", 1)
    assert gradebook(course, "three") == marked


def test_a_hand_mark_is_listed_against_the_points_that_it_replaces(course):
    mark_by_hand(course, "one", 1, cell="check_accuracy")
    mark_by_hand(course, "two", 0)
    said = run(course, "mark", A1)
    assert "one: 12 to 11, #2 marked in Formgrader (accuracy 2 to 1)" in said
    assert "two: 12 to 12" not in said
    assert changes(course)[-1]["why"] == f"#3 marked in Formgrader ({WRITTEN} none to 0)"


def last_cause(course, student):
    return [row["why"] for row in changes(course) if row["student_id"] == student][-1]


def test_undoing_the_file_that_replaced_a_tas_mark_is_named_as_the_cause(course):
    mark_by_hand(course, "two", 1)
    take_in(course, Marker(course).mark("of two", score=2))
    number = re.findall(r"#(\d+) took in marks", run(course, "undo", A1))[-1]
    run(course, "undo", A1, number)
    assert last_cause(course, "two").endswith(f"undid #{number} ({WRITTEN} 2 to 1)")


def test_a_dispute_about_an_earlier_answer_takes_effect_in_one_command(course):
    unaware = Marker(course).mark("of two", score=3)
    mark_by_hand(course, "two", 1)
    take_in(course, Marker(course).mark("of two", score=2))
    hand_in_again(course, "two", "Another answer.")
    take_in(course, unaware)
    before = grades(course), changes(course)
    assert standing(course, "two") == ("needs_review", "1")
    assert "took in marks" in last_cause(course, "two")
    run(course, "grade", A1)
    assert (grades(course), changes(course)) == before


def test_a_download_that_only_repeats_an_attempt_is_not_named_as_its_cause(course):
    files = {"two": written("Another answer.")}
    with killed_after(2):  # the student's file, and the facts
        grade_quickly(course, hand_in(course.root.parent / "monday", files))
    grade_quickly(course, hand_in(course.root.parent / "tuesday", files | {"new": written("Hi.")}))
    assert re.findall(r"took in (\w+)", last_cause(course, "two")) == ["monday"]
    assert re.findall(r"took in (\w+)", last_cause(course, "new")) == ["tuesday"]


def test_a_file_whose_mark_is_already_replaced_is_not_named_as_a_cause(course):
    marker = Marker(course)
    old, new = marker.mark("of two", score=1).file(), marker.mark("of two", score=2).file()
    run(course, "mark", A1, new, old)
    assert re.findall(r"took in (\S+),", last_cause(course, "two")) == [new.name]
