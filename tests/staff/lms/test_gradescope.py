"""From Gradescope's export to each LMS's gradebook. All names are generated."""

from datetime import UTC, datetime

import pytest

from evalcourse.errors import CourseError
from evalcourse.staff.lms.gradebook import Score, fill_gradebook
from evalcourse.staff.submissions.attempts import open_download
from tests.staff.courses import A1, grades, mark_by_hand, released_course, run
from tests.staff.grading.support import ELEVEN, TEN, TWELVE, configured, due, export, offered
from tests.staff.lms.samples import SYSTEMS, build_sample, zipped

TALO = ("Talo Venri", "0042", "Talo@example.edu")
ZOE = ("Zoé Müñara", "0043", "zoe@example.edu")
ON_TIME = "2026-10-10 09:05:00.861687000 Z"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,a1_knn (7)\nPoints Possible,,,,15\n"
    "Talo Venri,501,0042,talo@example.edu,\nZoé Müñara,502,0043,zm,\n"
    "Ana Kesh,503,0044,ana@example.edu,\n"
)


def entry(number, *people, time=ON_TIME):
    """As Ruby writes one, with an earlier attempt and the autograder's output."""
    submitters = "".join(
        f"  - :name: {name}\n    :sid: {sid and repr(sid)}\n    :email: {email}\n"
        for name, sid, email in people
    )
    return (
        f"submission_{number}:\n  :submitters:\n{submitters}  :created_at: {time}\n"
        "  :score: 0.0\n  :status: processed\n  :results:\n    output: |+\n      ...\n\n"
        "    stdout: !binary |-\n      /w==\n  :history:\n  - :id: 7\n    :submitters:\n"
        "    - :name: Other\n    :created_at: 2020-01-01 00:00:00.000000000 Z\n"
    )


def exported(folder, metadata, notebooks):
    files = {f"submission_{n}/{A1}.ipynb": data for n, data in notebooks.items()}
    files |= {"submission_metadata.yml": metadata.encode()} if metadata is not None else {}
    path = folder / "submissions.zip"
    path.write_bytes(zipped({f"assignment_9_export/{n}": data for n, data in files.items()}))
    return path


def read(folder, metadata, numbers=(1,)):
    path = exported(folder, metadata, dict.fromkeys(numbers, b"{}"))
    with open_download(path, assignment=A1) as download:
        return download


@pytest.mark.parametrize("between", ["", "...\n", "...\r\n---\r\n"])
def test_each_submitter_gets_the_files_and_the_time(tmp_path, between):
    alone = entry(2, ("No", "", "ana+x@example.edu"), time="2026-10-10 02:05:00.000000000 -07:00")
    download = read(tmp_path, f"---\n{entry(1, TALO, ZOE)}{between}{alone}", (1, 2, 3))
    assert [(a.identity.email, a.identity.lms_id, a.identity.name) for a in download.attempts] == [
        ("ana+x@example.edu", "", "No"),
        ("talo@example.edu", "0042", "Talo Venri"),
        ("zoe@example.edu", "0043", "Zoé Müñara"),
    ]
    for attempt in download.attempts:
        assert [file.name for file in attempt.files] == [f"{A1}.ipynb"]
        assert attempt.time.replace(microsecond=0) == datetime(2026, 10, 10, 9, 5, tzinfo=UTC)
    assert download.notices == [
        f"Not graded, as they belong to no student: submission_3/{A1}.ipynb."
    ]


def test_a_time_may_be_a_table_or_be_missing_and_no_tag_runs(tmp_path):
    table = f"!ruby/object:ActiveSupport::TimeWithZone\n    utc: &1 {ON_TIME}\n    time: *1"
    assert read(tmp_path, entry(1, TALO, time=table)).attempts[0].time.hour == 9
    tagged = f"!!python/object/apply:os.mkdir ['{tmp_path}/made']"
    [attempt] = read(tmp_path, entry(1, TALO, time=tagged)).attempts
    assert attempt.stamp and not attempt.time  # which is a finding once there is a due date
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        (None, "is missing"),
        ("", "lists no submissions"),
        ("submission_1: [", "cannot be read"),
        ("submission_1:\n  :score: 1.0\n", "no list of :submitters for submission_1"),
        (entry(1, ("Talo Venri", "", "null")), "no :email or :sid"),
    ],
)
def test_metadata_that_does_not_say_whose_work_it_is_is_refused(tmp_path, metadata, cause):
    with pytest.raises(CourseError, match=f"(?s){cause}.*Export the submissions"):
        read(tmp_path, metadata, (100001, 100002))


def filled(folder, gradebook, *people):
    """Each person's score is their place, from 1."""
    metadata = "".join(entry(n, person) for n, person in enumerate(people, 1))
    identities = [attempt.identity for attempt in read(folder, metadata).attempts]
    scores = [Score(who, int(who.label.rpartition("_")[2]), 15) for who in identities]
    return fill_gradebook(gradebook, scores, assignment=A1, column=None)


@pytest.mark.parametrize("system", SYSTEMS)
def test_scores_reach_each_lms_even_for_namesakes(tmp_path, system):
    sample = build_sample(system, [b"{}"] * 6, tmp_path, numbers_match=system == "brightspace")
    people = [(s.name, f"00{s.index}7", s.email) for s in sample.students]
    result = filled(tmp_path, sample.gradebook.read_bytes(), *people)
    assert sample.scores(result.data) == sample.expected(range(1, 7), 15)


@pytest.mark.parametrize(
    ("person", "reason"),
    [
        (("Ana Kesh", "", "ak@example.edu"), "no row has ak@example.edu"),  # the name alone
        (("Zoé Müñara", "", "zm@elsewhere.example"), "no row has"),  # not the username
        (("Ana Kesh", "503", "ak@example.edu"), "no row has 503"),  # Canvas's own number
        (("Ana Kesh", "0042", "ana@example.edu"), "of Talo Venri (501) and Ana Kesh (503)"),
        (("Ana Kesh", "0043", "ak@example.edu"), "of Zoé Müñara (502)"),
        (("Ana Kesh", "0045", "ak@example.edu"), "of Ana Venri (504)"),  # one word in common
        (("Kesh, Ana Lu", "0045", "ak@example.edu"), "of Ana Venri (504)"),
    ],
)
def test_a_row_is_never_guessed(tmp_path, person, reason):
    result = filled(tmp_path, f"{CANVAS}Ana Venri,504,0045,av,\n".encode(), person)
    assert not result.written
    assert reason in result.unmatched[0].reason


@pytest.mark.slow
def test_a_group_a_late_resubmission_and_a_mended_sid(tmp_path):
    course = released_course(tmp_path)
    due(course, 2026, 10, 11)
    mistyped, ana = ("Zoé Müñara", "43", ZOE[2]), ("Ana Kesh", "", "ana@example.edu")
    first = entry(1, TALO, mistyped) + entry(2, ana)
    run(course, "grade", A1, exported(tmp_path, first, {1: ELEVEN, 2: TEN}))
    said, rows = export(course, CANVAS, "--provisional")
    assert rows == {"501": "11", "503": "10"}
    assert "no row has 43 or zoe@example.edu" in said

    second = entry(1, TALO, ZOE) + entry(2, ana)
    assert "Ran 0" in run(course, "grade", A1, exported(tmp_path, second, {1: ELEVEN, 2: TEN}))
    assert export(course, CANVAS, "--provisional")[1] == {"501": "11", "502": "11", "503": "10"}

    third = entry(1, TALO, ZOE) + entry(3, ana, time="2026-10-10 19:00:00.000000000 -07:00")
    assert "Ran 1" in run(course, "grade", A1, exported(tmp_path, third, {1: ELEVEN, 3: TWELVE}))
    assert {student: row["score"] for student, row in grades(course).items()} == {
        "talo@example.edu": "11",
        "zoe@example.edu": "11",
        "ana@example.edu": "12",
    }
    assert "late by 2.0 h" in grades(course)["ana@example.edu"]["notes"]
    run(course, "similar", A1)
    assert "among 2 " in (course.results(A1) / "similar.html").read_text(encoding="utf-8")


def at(hour):
    return f"2026-10-10 {hour}:00:00.000000000 Z"


ANA = ("Ana Kesh", "0044", "ana@example.edu")
WORK = {1: TWELVE, 2: TEN, 3: ELEVEN, 4: TWELVE}


def final_after(course, folder, *entries):
    """Grade an export of (number, people) pairs, and return the scores that have no finding."""
    metadata = "".join(entry(n, *people, time=at(10 + n)) for n, *people in entries)
    run(course, "grade", A1, exported(folder, metadata, {n: WORK[n] for n, *_ in entries}))
    return {s[0]: row["score"] for s, row in grades(course).items() if row["status"] == "graded"}


@pytest.mark.slow
def test_a_student_who_went_back_or_left_a_group_is_a_finding(tmp_path):
    course = released_course(tmp_path)
    first, second = [(1, TALO), (2, ZOE)], [(3, TALO, ZOE), (4, ANA)]
    final_after(course, tmp_path, *first)
    assert final_after(course, tmp_path, *second) == {"t": "11", "z": "11", "a": "12"}
    assert final_after(course, tmp_path, *first) == {"t": "11", "z": "11", "a": "12"}  # an old one
    assert final_after(course, tmp_path, (1, TALO), (4, ANA)) == {"a": "12"}
    assert "attempt 1 is the active one" in grades(course)["talo@example.edu"]["notes"]
    assert "has no work of theirs" in grades(course)["zoe@example.edu"]["notes"]
    run(course, "attempts", A1, "talo@example.edu", "--choose", "1")
    run(course, *offered(course, "settle")[0])
    assert [row["status"] for row in grades(course).values()] == ["graded"] * 3


@pytest.mark.slow
def test_another_sections_export_is_no_finding_but_a_mark_for_one_member_is(tmp_path):
    course = released_course(tmp_path)
    final_after(course, tmp_path, (1, TALO, ZOE))
    assert final_after(course, tmp_path, (2, ANA)) == {"t": "12", "z": "12", "a": "10"}
    mark_by_hand(course, "talo@example.edu", 1, cell="check_accuracy")
    assert export(course, CANVAS)[0].count("accuracy differs within their group") == 2
    run(course, "adjust", A1, "zoe@example.edu", "--points", "accuracy=1", "--reason", "As Talo")
    assert final_after(course, tmp_path, (2, ANA)) == {"t": "11", "z": "11", "a": "10"}


@pytest.mark.slow
@pytest.mark.parametrize("given", ["0043", "Zoe@Example.edu", "zoe@exampel.edu"])
def test_an_extension_under_another_id_holds_back_the_late_student(tmp_path, given):
    course = configured(released_course(tmp_path), 'c.LateSubmissionPlugin.penalty_method = "zero"')
    due(course, 2026, 10, 9)
    run(course, "adjust", A1, given, "--extension", "3d", "--reason", "Ill")
    assert final_after(course, tmp_path, (1, TALO), (2, ZOE)) == {"t": "0"}
    said, _ = export(course, CANVAS.replace("ana@example.edu,", "ana@example.edu,9"))
    assert "handed in nothing:\n" in said and "late penalty:\n  Talo" in said
    assert "which this upload leaves:\n  Ana Kesh (503): 9" in said
    run(course, "adjust", A1, "zoe@example.edu", "--extension", "3d", "--reason", "Ill")
    assert final_after(course, tmp_path, (1, TALO), (2, ZOE)) == {"t": "0", "z": "10"}
