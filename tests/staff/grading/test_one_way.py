"""Only final, right scores reach the LMS, whatever the mix of commands. All work is generated."""

import json
import shutil
import time
from unittest import mock

import pytest

from evalcourse.errors import CourseError
from evalcourse.staff.course import open_course
from evalcourse.staff.demo.samples import as_bytes
from evalcourse.staff.release.steps import release
from tests.staff.courses import (
    A1,
    WRITTEN,
    blank_notebook,
    changes,
    grades,
    hand_in,
    mark_by_hand,
    notebook,
    run,
)
from tests.staff.grading.support import (
    CANVAS,
    ELEVEN,
    STUDENT,
    TEN,
    TWELVE,
    UNANSWERED,
    canvas,
    configured,
    dated_zip,
    due,
    edit,
    export,
    files_of,
    offered,
    report,
    sent,
    standing,
    why,
)
from tests.staff.marking.support import Marker, equal_code_run_once

ZERO_IF_LATE = 'c.LateSubmissionPlugin.penalty_method = "zero"'
NOTHING_TO_MARK = as_bytes(notebook(**UNANSWERED))
TEN_AND_BLANK = as_bytes(notebook(accuracy="def accuracy(a, b): return 0", **UNANSWERED))


@pytest.fixture(autouse=True)
def quickly(request):
    if "released_again" in request.node.name:
        yield
    else:
        with equal_code_run_once():
            yield


def blackboard(stamp, data, user="one"):
    return {f"HW_{user}_attempt_2026-{stamp}-00_a.ipynb": data}


def source_of(course):
    return course.source_folder / A1 / f"{A1}.ipynb"


def test_export_leaves_out_what_is_not_final_and_says_what_it_waits_for(course, download):
    run(course, "grade", A1, download(canvas(5, TWELVE) | canvas(6, TWELVE, 1021)))
    mark_by_hand(course, "canvas-1021", 30)
    said, scores = export(course, CANVAS)
    assert scores == {} and not (course.results(A1) / "feedback.zip").exists()
    assert f"waiting for a mark (evalcourse mark {A1}):\n  A ({STUDENT}): {WRITTEN}" in said
    assert f"B (canvas-1021): {WRITTEN} was given 30 of 3" in said
    assert export(course, CANVAS, "--provisional")[1] == {"102": "12", "1021": "42"}
    mark_by_hand(course, STUDENT, 2)
    assert export(course, CANVAS)[1] == {"102": "14"}


def test_export_tells_of_missing_times_and_asks_no_score_for_an_excused_student(course, download):
    run(course, "grade", A1, download(canvas(5, TWELVE) | canvas(6, TWELVE, 1021)))
    said, scores = export(course, CANVAS.replace("B,1021,,", "B,1021,,EX"), "--provisional")
    assert scores == {"102": "12"} and "takes no score for them:\n  B" in said
    assert "by hand" not in said and "late penalty" not in said
    due(course, 2026, 10, 11)
    assert "no late penalty: 2" in export(course, CANVAS, "--provisional")[0]


def test_export_grades_what_a_killed_run_left(course, download):
    run(course, "grade", A1, download(canvas(5, TEN_AND_BLANK)))
    second = download(canvas(6, NOTHING_TO_MARK) | canvas(7, NOTHING_TO_MARK, 1021), "second.zip")
    with mock.patch("evalcourse.staff.grading.deriving.run_all", side_effect=KeyboardInterrupt):
        run(course, "grade", A1, second)
    second.unlink()
    assert standing(course) == ("graded", "10")
    assert "do not show yet" in run(course, "attempts", A1, STUDENT)
    assert export(course, CANVAS)[1] == {"102": "12", "1021": "12"}
    assert why(course) == "#2 took in second.zip, so attempt 2 counts (accuracy 0 to 2)"


def test_export_follows_points_that_were_released_again(course, download):
    run(course, "grade", A1, download(canvas(5, TWELVE)))
    mark_by_hand(course, STUDENT, 3)
    edit(source_of(course), '"points": 2', '"points": 12')
    edit(course.source_folder / f"{A1}.py", 'as labels", points=1', 'as labels", points=11')
    release(course, [A1], pages=False, report=print)
    assert export(course, CANVAS.replace(",15", ",100"))[1] == {"102": "100"}
    assert "the assignment changed (accuracy 2 to 12, the maximum went from 15 to 25)" in why(
        course
    )


def test_a_notebook_from_before_an_exercise_was_renamed_and_released_again(course, download):
    for path in (source_of(course), course.source_folder / f"{A1}.py"):
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace("min_max_scale", "rescale"), encoding="utf-8")
    release(course, [A1], pages=False, report=print)
    run(course, "grade", A1, download(canvas(5, TWELVE)))
    assert standing(course)[0] == "needs_review"
    assert "rescale is not in the notebook" in grades(course)[STUDENT]["notes"]


def test_a_command_that_looks_writes_nothing(course, download):
    run(course, "grade", A1, download(canvas(5, TWELVE)))
    run(course, "mark", A1, Marker(course).mark("Body mass", [0, 1]).file())
    edit(source_of(course), "[0.5] Names body", "[0.2] Names body")
    mark_by_hand(course, STUDENT, 1, cell="check_accuracy")
    hand_in(course.path("submitted", A1, "new"), {A1: TEN})
    before = files_of(course)
    for command in (["similar", A1], ["attempts", A1, STUDENT], ["undo", A1]):
        run(course, *command)
    (course.results(A1) / "similar.html").unlink()
    assert files_of(course) == before


def test_a_refused_command_records_nothing(course, download, tmp_path):
    run(course, "grade", A1, download(canvas(5, TEN)))
    run(course, "grade", A1, download(canvas(6, TWELVE)))
    mark_by_hand(course, STUDENT, 2)  # news, which must not be recorded either
    hand_in(course.path("submitted", A1, "new"), {A1: TEN})
    (tmp_path / "other.csv").write_text(CANVAS.replace("102", "77"))
    (tmp_path / "unnamed.csv").write_text(CANVAS.replace("a1_knn", "a2_cross_validation"))
    later, output = download(canvas(7, ELEVEN), "later.zip"), ("--output", tmp_path / "out.csv")
    before = files_of(course)
    for command, cause in [
        (["attempts", STUDENT, "--remove", 2, "--choose", 9], "no attempt '9'"),
        (["grade", later, "--times", tmp_path / "other.csv"], "time"),
        (["grade", later, "--timezone", "Mars"], "not a time zone"),
        (
            ["adjust", STUDENT, "--points", "accuracy=1", "--extension", "2d", "--reason", "x"],
            "due",
        ),
        (["adjust", STUDENT, "--points", "accuracy=3", "--reason", "x"], "from 0 to 2"),
        (["adjust", STUDENT, "--points", "acuracy=1", "--reason", "x"], "one of: accuracy"),
        (["undo", 9], "no #9"),
        (["export", tmp_path / "other.csv", *output], "No score could be placed"),
        (["export", tmp_path / "unnamed.csv", *output], "--column"),
    ]:
        with pytest.raises(CourseError, match=cause):
            run(course, command[0], A1, *command[1:])
        assert files_of(course) == before, command

    original = source_of(course).read_bytes()
    edit(source_of(course), "y_true == y_pred", "y_true != y_pred")
    with pytest.raises(CourseError, match="Nothing was changed"):
        run(course, "attempts", A1, STUDENT, "--remove", 2)
    source_of(course).write_bytes(original)
    run(course, "grade", A1)
    assert standing(course) == ("graded", "14")


def test_export_writes_onto_no_file_of_the_course(course, download, tmp_path):
    run(course, "grade", A1, download(canvas(5, NOTHING_TO_MARK)))
    (tmp_path / "canvas.csv").write_text(CANVAS)
    before = files_of(course)
    for name in ("gradebook.db", "evalcourse.json", f"results/{A1}/grades.csv", "lectures/x.csv"):
        with pytest.raises(CourseError, match="Give --output"):
            run(course, "export", A1, tmp_path / "canvas.csv", "--output", course.root / name)
    assert files_of(course) == before
    for _ in range(2):
        run(course, "export", A1, tmp_path / "canvas.csv", "--output", course.root / "filled.csv")


def test_the_column_that_was_named_once_is_filled_again(course, download):
    run(course, "grade", A1, download(canvas(5, NOTHING_TO_MARK)))
    two = "Student,ID,Homework 1 (7),a1_knn reflection (8)\nPoints Possible,,15,15\nA,102,,\n"
    export(course, two, "--column", "Homework 1")
    assert "in 'Homework 1 (7)'" in export(course, two)[0]


def test_the_plain_zip_taken_in_last_counts_and_an_older_one_is_a_finding(course, tmp_path):
    monday = dated_zip(tmp_path / "monday.zip", 5, {"one.ipynb": TEN, "two.ipynb": TEN})
    tuesday = dated_zip(tmp_path / "tuesday.zip", 6, {"one.ipynb": TWELVE, "two.ipynb": TEN})
    for path, expected in [
        (tuesday, "graded 12"),
        (monday, "needs_review 10"),
        (tuesday, "graded 12"),
    ]:
        assert "kept the later" not in run(course, "grade", A1, path)
        assert " ".join(standing(course, "one")) == expected
    run(course, "grade", A1, sent(course, "one", ELEVEN))
    run(course, "grade", A1, tuesday)  # the same download again undoes nothing
    assert [standing(course, "one"), standing(course, "two")] == [
        ("graded", "11"),
        ("graded", "10"),
    ]


@pytest.mark.parametrize("days", [(1, 2, 3), (1, 3, 2), (3, 2, 1, 2), (2, 1, 3, 1)])
def test_work_that_is_handed_in_to_moodle_again_counts_again(course, tmp_path, days):
    name = "Gen One_7_assignsubmission_file/a.ipynb"
    for day in days:
        run(
            course,
            "grade",
            A1,
            dated_zip(tmp_path / "m.zip", day, {name: TEN if day == 2 else TWELVE}),
        )
    assert standing(course, "moodle-7") == ("graded", "12")


def test_an_old_moodle_download_that_was_unzipped_later_is_a_finding(course, tmp_path):
    name = "Gen One_7_assignsubmission_file/a.ipynb"
    for day, data in [(1, TEN), (2, TWELVE)]:
        run(course, "grade", A1, dated_zip(tmp_path / "m.zip", day, {name: data}))
    run(course, "grade", A1, hand_in(tmp_path / "unzipped", {name: TEN}))
    assert standing(course, "moodle-7")[0] == "needs_review"


def test_attempts_in_the_hour_that_occurs_twice_are_a_finding(course, download):
    files = blackboard("11-01-01-45", TEN) | blackboard("11-01-01-10", TWELVE)
    files |= blackboard("11-01-00-45", TEN, "two") | blackboard("11-01-01-10", TWELVE, "two")
    run(course, "grade", A1, download(files), "--timezone", "America/New_York")
    assert [standing(course, "one")[0], standing(course, "two")] == [
        "needs_review",
        ("graded", "12"),
    ]


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows takes no zone from TZ")
def test_another_computers_zone_changes_no_score(course, download, monkeypatch):
    course = configured(course, ZERO_IF_LATE)
    due(course, 2026, 10, 10, 12)
    files = blackboard("10-10-13-00", TWELVE)
    try:
        for zone, more in [
            ("Europe/Paris", {}),
            ("America/Chicago", blackboard("10-10-13-30", TEN, "b")),
        ]:
            monkeypatch.setenv("TZ", zone)
            time.tzset()
            run(course, "grade", A1, download(files | more))
    finally:
        monkeypatch.undo()
        time.tzset()
    assert [row["score"] for row in grades(course).values()] == ["10", "12"]


def test_an_extension_can_come_first_and_outlasts_a_removal(course, download):
    course = configured(course, ZERO_IF_LATE)
    due(course, 2026, 10, 10, 12)
    run(course, "adjust", A1, "one", "--extension", "2 days", "--reason", "Ill")
    assert why(course, "one") == '#1 gave an extension of 48.0 h, because "Ill"'
    files = blackboard("10-11-10-00", TWELVE) | blackboard("10-11-10-00", TWELVE, "two")
    run(course, "grade", A1, download(files), "--timezone", "UTC")
    run(course, "attempts", A1, "one", "--remove", "all")
    run(course, "attempts", A1, "one", "--choose", 1)
    assert [row["score"] for row in grades(course).values()] == ["12", "0"]

    said = run(course, "adjust", A1, "two", "--extension", "2026-10-11 10:00", "--reason", "Train")
    assert '0 to 12, #6 gave an extension until 2026-10-11 10:00 UTC, because "Train" (the' in said
    due(course, 2026, 10, 9, 9)
    assert "one: 12 to 0, the due date changed" in run(course, "grade", A1)
    assert standing(course, "two") == ("graded", "12")
    course = configured(course, 'c.LateSubmissionPlugin.penalty_method = "none"')
    assert "one: 0 to 12, the late policy changed" in run(course, "grade", A1)


def test_times_from_a_file_hold_for_the_attempt_that_they_were_given_for(
    course, download, tmp_path
):
    course = configured(course, ZERO_IF_LATE)
    due(course, 2026, 10, 10, 12)
    times = tmp_path / "times.csv"
    times.write_text("id,time\n102,2026-10-10T13:00:00Z\n1021,2026-10-10T11:00:00Z\n")
    run(course, "grade", A1, download(canvas(5, TWELVE) | canvas(6, TEN, 1021)))
    run(course, "grade", A1, "--times", times, "--reason", "From Canvas")
    assert why(course) == (
        '#2 took the times from times.csv, because "From Canvas" '
        "(the late penalty went from 0 to 12)"
    )
    run(course, "grade", A1, download(canvas(7, TWELVE, 1021)))
    assert standing(course, "canvas-1021") == ("needs_review", "12")
    times.write_text("id,time\n1021,2026-10-10T14:00:00Z\n")
    run(course, "grade", A1, "--times", times)
    assert [row["score"] for row in grades(course).values()] == ["0", "0"]
    run(course, "undo", A1, 2)
    assert standing(course) == ("needs_review", "12")


def test_other_points_are_logged_with_their_reason_and_both_numbers(course, download):
    wrong = {name: f"def {name}(*a): return 0" for name in ("accuracy", "knn_predict")}
    run(course, "grade", A1, download(canvas(5, as_bytes(notebook(**wrong)))))
    run(course, "adjust", A1, STUDENT, "--points", "knn_predict=2", "--reason", "Right idea")
    assert why(course) == '#2 gave 2 for knn_predict, because "Right idea" (knn_predict 0 to 2)'
    assert "10, #3 took" in run(course, "grade", A1, download(canvas(6, TWELVE)))
    assert why(course).endswith(
        "(accuracy 0 to 2, knn_predict stays at 2: a TA's 2 counts in place of the checks' 4)"
    )
    assert not offered(course, "mark")[1:] and "The checks now give it 4" in report(course)
    run(course, "undo", A1, 2)
    assert (standing(course), why(course)) == (("graded", "12"), "#4 undid #2 (knn_predict 2 to 4)")


def test_a_change_names_the_fact_that_made_it_and_no_other(course, download):
    run(course, "grade", A1, download(canvas(5, TEN)))
    run(course, "mark", A1, "--markers", 1)
    run(course, "mark", A1, Marker(course).mark("Body mass", [0]).file())
    file = Marker(course).set_points(0, 1).file()
    run(course, "mark", A1, file)
    assert why(course) == f"#4 took in {file.name}, from sheet 1 ({WRITTEN} 0.5 to 1)"
    mark_by_hand(course, STUDENT, 1, extra=0.5)
    run(course, "grade", A1)
    assert why(course) == f"#5 gave extra credit in Formgrader ({WRITTEN} 1 to 1.5)"
    run(course, "grade", A1, sent(course, STUDENT, TWELVE))
    assert why(course) == f"#6 took in {STUDENT}.ipynb, so attempt 2 counts (accuracy 0 to 2)"


def test_a_mistyped_id_is_asked_about(course, tmp_path):
    run(
        course,
        "grade",
        A1,
        hand_in(tmp_path / "class", {"generated-0001": TEN, "generated-0002": TEN}),
    )
    file = sent(course, A1, TWELVE)
    due(course, 2026, 10, 10)
    for command in (
        ["grade", A1, file, "--student", "generated-002"],
        ["grade", A1, file, "--student", "Generated-0002"],
        ["adjust", A1, "generated-002", "--extension", "1d", "--reason", "x"],
    ):
        with pytest.raises(CourseError, match="Did you mean generated-0002"):
            run(course, *command)
    run(course, "grade", A1, file, "--student", "generated-0003")
    run(course, "grade", A1, file, "--student", "generated-002", "--force")
    assert len(grades(course)) == 4


def test_strangers_are_refused_and_one_step_takes_a_download_back(course, download, tmp_path):
    run(course, "grade", A1, download(canvas(5, TWELVE)))
    with pytest.raises(CourseError, match="is the student edition"):
        run(
            course,
            "grade",
            A1,
            shutil.copy(course.root / "student-edition.zip", tmp_path / "a.zip"),
        )
    strangers = download(canvas(8, TEN, 501) | canvas(9, TEN, 502), "section-b.zip")
    (tmp_path / "roster.csv").write_text(CANVAS)
    with pytest.raises(CourseError, match="Nobody in .* is on the roster"):
        run(course, "grade", A1, strangers, "--roster", tmp_path / "roster.csv")

    run(course, "grade", A1, download(canvas(8, TEN, 501) | canvas(9, TEN), "mixed.zip"))
    assert "#2 took in mixed.zip" in run(course, "undo", A1)
    run(course, "undo", A1, 2, "--reason", "Wrong zip")
    run(course, "grade", A1)
    assert {student: row["score"] for student, row in grades(course).items()} == {STUDENT: "12"}
    assert why(course, "canvas-501") == '#3 undid #2, because "Wrong zip", no attempt is left'
    with course.gradebook() as gradebook:
        assert [each.id for each in gradebook.students] == [STUDENT]
    assert not course.path("feedback", A1, "canvas-501").exists()


def test_a_sent_document_joins_the_attempt_for_the_marker(course, download, tmp_path):
    run(course, "grade", A1, download(canvas(5, NOTHING_TO_MARK)))
    pdf = hand_in(tmp_path, {"answers.pdf": b"%PDF one"}) / "answers.pdf"
    with pytest.raises(CourseError, match="Whose is answers.pdf"):
        run(course, "grade", A1, pdf)
    for path in (pdf, pdf, sent(course, STUDENT, TEN_AND_BLANK)):
        run(course, "grade", A1, path, "--student", STUDENT)
        assert (standing(course)[0], grades(course)[STUDENT][WRITTEN]) == ("graded", "")
    run(course, "mark", A1)
    [copy] = course.results(A1).glob("marking/documents/*.pdf")
    assert copy.read_bytes() == b"%PDF one" and "3 attempts" in grades(course)[STUDENT]["notes"]


def test_an_untouched_notebook_after_other_work_is_a_finding(course, download):
    run(course, "grade", A1, download(canvas(5, TEN)))
    run(course, "grade", A1, download(canvas(6, as_bytes(blank_notebook()))))
    assert standing(course) == ("needs_review", "0")
    assert export(course, CANVAS)[1] == {}


def test_two_members_of_a_group_with_two_scores_are_a_finding(course, download, tmp_path):
    (tmp_path / "groups.csv").write_text("group,id\nRed,102\nRed,1021\n")
    files = download(canvas(5, TEN_AND_BLANK) | canvas(6, NOTHING_TO_MARK, 1021))
    run(course, "grade", A1, files, "--groups", tmp_path / "groups.csv")
    assert export(course, CANVAS)[1] == {}
    run(course, *offered(course, "attempts")[0])
    assert export(course, CANVAS)[1] == {"102": "12", "1021": "12"}


def test_line_ends_that_git_changed_are_no_new_attempt(course, download):
    run(course, "grade", A1, download(canvas(5, TEN)))
    hand_in(course.path("submitted", A1, "collected"), {A1: TWELVE})
    run(course, "grade", A1)
    logged = changes(course)
    for path, data in files_of(course).items():
        if b"\0" not in data:
            path.write_bytes(data.replace(b"\n", b"\r\n"))
    run(open_course(course.root), "grade", A1)
    assert changes(course) == logged and "attempts" not in json.dumps(grades(course))


def test_earlier_work_that_is_put_back_in_submitted_counts_again(course):
    for data, score in [(TEN, "10"), (TWELVE, "12"), (TEN, "10")]:
        hand_in(course.path("submitted", A1, "one"), {A1: data})
        run(course, "grade", A1)
        assert standing(course, "one") == ("graded", score)


@pytest.mark.parametrize("lost", ["gradebook.db", f"results/{A1}/grading.json"])
def test_marks_outlast_the_loss_of_either_store(course, download, lost):
    run(course, "grade", A1, download(canvas(5, TEN)))
    mark_by_hand(course, STUDENT, 2, "Say why.")
    run(course, "grade", A1)
    (course.root / lost).unlink()
    release(course, [A1], pages=False, report=print)
    run(course, "grade", A1)
    assert standing(course) == ("graded", "12")
    assert "Say why." in course.feedback_page(A1, STUDENT).read_text(encoding="utf-8")


def test_the_report_and_the_pages_say_what_is_so(course, download):
    run(course, "grade", A1, download(canvas(5, TEN) | canvas(6, TWELVE[:3000], 1021)))
    said = run(course, "grade", A1, download(canvas(7, TWELVE[:3000])))
    said += run(course, "grade", A1, download(canvas(5, TEN)))
    assert "an earlier attempt counts" in said and "kept the later" not in said + report(course)
    assert ["mark", A1] in offered(course, "mark")
    for cell in ("accuracy", "min_max_scale", "pairwise_distances", "knn_predict", WRITTEN):
        mark_by_hand(course, "canvas-1021", 1, cell=cell if cell == WRITTEN else f"check_{cell}")
    export(course, CANVAS.replace("A,", '"Young, Cy",'))
    assert "Young, Cy" in report(course) and "gen102<" not in report(course)
    for student in (STUDENT, "canvas-1021"):
        assert "cut short" in course.feedback_page(A1, student).read_text(encoding="utf-8")


def test_similar_finds_a_copy_of_last_terms_work(course, tmp_path):
    def written(number):
        return notebook(**{WRITTEN: " ".join(f"word{number}x{each}" for each in range(30))})

    old = open_course(shutil.copytree(course.root, tmp_path / "last-term"))
    run(
        old,
        "grade",
        A1,
        hand_in(tmp_path / "then", {"a": written(0), "b": written(1), "c": written(1)}),
    )
    run(course, "grade", A1, hand_in(tmp_path / "now", {f"s{n}": written(n * 2) for n in range(8)}))
    assert "look at: 0" in run(course, "similar", A1)
    assert "look at: 1" in run(course, "similar", A1, "--against", old.root)
    assert "s0 and a, in " in (course.results(A1) / "similar.html").read_text(encoding="utf-8")
