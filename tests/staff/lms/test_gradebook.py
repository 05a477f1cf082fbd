import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalcourse.errors import CourseError
from evalcourse.staff.lms.gradebook import Score, fill_gradebook
from evalcourse.staff.lms.groups import read_groups
from evalcourse.staff.submissions.identity import Identity
from tests.staff.lms.samples import SYSTEMS, build_sample, identities, scores_in, uploaded

SCORES = [15, 7.5, 1, 0, 12, None, 3]
# What each importer needs. None stands for the assignment's column.
UPLOADED = {
    "canvas": ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", None],
    "moodle": [
        *("Identifier", "Full name", "Email address", "Status", None, "Maximum Grade"),
        *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    ],
    "blackboard": ["Last Name", "First Name", "Username", "Student ID", None],
    "brightspace": ["OrgDefinedId", "Username", None, "End-of-Line Indicator"],
}

# The gradebook is each of these with {} taken out. The score belongs there.
CANVAS = """\
Student,ID,SIS User ID,Section,Quiz (1),a1_knn (2),Current Score (2026)
    Points Possible,,,,5.00,30.00,(read only)
"Müñara, Zoé",12,007,A,4.50,{},90
"Venri, Talo",13,008,A,,1.00,
"""
BLACKBOARD = "Last Name,First Name,Username,a1_knn [Total Pts: 30 Score] |4\nVenri,Talo,tv,{}\n"
MOODLE = """\
Identifier,Full name,Email address,Grade,Maximum Grade,Grade can be changed
Participant 12,Zoé Müñara,zm@example.edu,{},30.00,Yes
"""
BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,a1_knn Points Grade <Numeric MaxPoints:30>,End-of-Line Indicator
#12,Venri,Talo,,#
#99,Müñara,Zoé,{},#
"""


def mark(key="12", system="canvas", name="Zoé Müñara", score=7.25):
    return Score(Identity(f"{system}-{key}", name, system, key), score, 15)


def fill(text, *marks, column=None, encoding="utf-8", **options):
    data = text.replace("{}", "").encode(encoding)
    return fill_gradebook(data, marks or [mark()], assignment="a1_knn", column=column, **options)


def graded(sample):
    return [Score(who, s, 15) for who, s in zip(identities(sample.download), SCORES, strict=True)]


@pytest.mark.parametrize(
    ("system", "numbers_match"), [*((system, False) for system in SYSTEMS), ("brightspace", True)]
)
def test_a_download_ends_in_the_right_rows(system, numbers_match, tmp_path):
    sample = build_sample(system, [b"{}"] * 7, tmp_path, numbers_match=numbers_match)
    before, marks = sample.gradebook.read_bytes(), graded(sample)
    filled = fill_gradebook(before, marks, assignment="a1_knn", column=None)
    assert sample.scores(filled.data) == sample.expected(SCORES, 15)
    assert (filled.system, filled.column, filled.scale) == (system, sample.column, 100 / 15)
    assert [entry.identity for entry in filled.unmatched] == [
        marks[student.index].identity for student in sample.ambiguous
    ]
    assert (filled.ungradable, filled.replaced) == ([marks[5].identity], [])
    [absent] = filled.no_submission
    assert sample.absent.first in absent
    header, *rows = uploaded(filled.data)
    assert header == [sample.column if cell is None else cell for cell in UPLOADED[system]]
    if system == "canvas":
        assert rows.pop(0) == ["    Points Possible", "", "", "", "", "100.00"]
    # No row of a student who is absent, has no final score, or could not be placed.
    assert len(rows) == len(filled.written) == 6 - len(sample.ambiguous)
    assert system != "brightspace" or {row[-1] for row in rows} == {"#"}
    assert filled.data[:3] == before[:3]


@pytest.mark.parametrize(
    ("system", "attribute"),
    [
        ("canvas", "number"),
        ("canvas", "username"),
        ("moodle", "email"),
        ("blackboard", "username"),
        ("brightspace", "username"),
        ("brightspace", "email"),
    ],
)
def test_marks_from_a_folder_match_on_usernames_and_addresses(system, attribute, tmp_path):
    sample = build_sample(system, [b"{}"] * 7, tmp_path, numbers_match=True)
    keys = [getattr(student, attribute).upper() for student in sample.students]
    marks = [mark(key, "folder", score=score) for key, score in zip(keys, SCORES, strict=True)]
    filled = fill_gradebook(sample.gradebook.read_bytes(), marks, assignment="a1_knn", column=None)
    assert sample.scores(filled.data) == sample.expected(SCORES, 15)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (CANVAS, "14.5"),
        ("\ufeff" + CANVAS.replace("\n", "\r\n"), "14.5"),
        (CANVAS.replace("\n", "\r"), "14.5"),
        ("Grades for autumn,,\n\n" + CANVAS + ",,,,,,\n\n", "14.5"),
        ("sep=;\n" + CANVAS.replace(",", ";").replace(".", ","), "14.5"),
        (CANVAS.replace(",", ";"), "14.5"),
        (CANVAS.replace(",", "\t"), "14.5"),
        (CANVAS.replace('Venri, Talo",13,008,A', 'Venri" ,13,008,5" disk'), "14.5"),
        (CANVAS.replace("4.50", '"4,50"').replace("1.00", "1"), "14.5"),
        (CANVAS.replace(",{},90", "{}"), "14.5"),
        (CANVAS.replace("30.00", '"3,000.00"'), "1450"),
        (CANVAS.replace("30.00", "3.00E+01"), "14.5"),
        (CANVAS.replace("    Points Possible", "Punten"), "14.5"),
        (CANVAS.replace(",12,", ", 12 ,").replace("Student,ID", "student, id"), "14.5"),
        (CANVAS.replace("    Points Possible,,,,5.00,30.00,(read only)\n", ""), "7.25"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252"])
def test_the_score_is_right_however_the_file_was_saved(text, value, encoding):
    if encoding == "cp1252":
        text = text.lstrip("\ufeff")
    filled = fill(text, encoding=encoding)
    assert scores_in(filled) == {"12": value}
    # Canvas needs UTF-8, commas or semicolons, and the header first.
    assert re.match(r"(?i)Student[,;] ?ID[,;]", filled.data.decode("utf-8-sig"))
    assert "Zoé" in filled.data.decode()


@settings(derandomize=True, max_examples=150, database=None, deadline=None)
@given(
    st.lists(st.text('ab é,;\t"\r\n'), min_size=2, max_size=2),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_any_text_around_the_score_is_kept(cells, delimiter, quoting):
    text, header = io.StringIO(), ["Student", "ID", "Section", "a1_knn (2)"]
    rows = [[*header, "Notes"], [cells[0], "12", cells[1], "", "x"]]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    filled = fill(text.getvalue(), mark(score=7))
    assert uploaded(filled.data) == [header, [cells[0], "12", cells[1], "7"]]


@pytest.mark.parametrize(
    ("text", "who", "value"),
    [
        (BLACKBOARD, mark("TV", "blackboard"), "14.5"),
        (BLACKBOARD.replace(",", "\t").replace("30", "3,000"), mark("tv", "blackboard"), "1450"),
        (
            "Achternaam;Voornaam;Gebruikersnaam;A1 KNN [Totaal: 7,5 Cijfer] |4\nVenri;Talo;tv;{}\n",
            mark("tv", "blackboard"),
            "3,62",
        ),
        (
            "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Geändert\n"
            'Teilnehmer/in12,Zoé Müñara,z@example.edu,Abgegeben,{},"30,00",Ja,-\n',
            mark(system="moodle"),
            "14.5",
        ),
        (MOODLE, mark(system="moodle", name="Participant"), "14.5"),
        (MOODLE.replace("Zoé Müñara", "???? ?????"), mark(system="moodle"), "14.5"),
        (MOODLE, mark("zm@example.edu", "nbgrader"), "14.5"),
        (CANVAS, mark("007", "folder"), "14.5"),
        (CANVAS.replace(",12,", ",12.0,"), mark(), "14.5"),
        # The download's 12 is also another student's OrgDefinedId.
        (BRIGHTSPACE, mark(system="brightspace"), "14.5"),
        (BRIGHTSPACE, mark(system="brightspace", name="Munara, Zoe"), "14.5"),
        (BRIGHTSPACE, mark(system="brightspace", name="99 - Z M"), "14.5"),
        ("OrgDefinedId,a1_knn Points Grade\n#12,{}\n", mark(system="brightspace"), "7.25"),
    ],
)
def test_matches(text, who, value):
    filled = fill(text, who)
    [row] = [line for line in text.splitlines() if "{}" in line]
    [(key, cell)] = scores_in(filled).items()
    assert cell == value and key in row


@pytest.mark.parametrize(
    ("text", "marks", "reason"),
    [
        (CANVAS, [mark("14")], "no row has 14 as its ID (their score: 14.5)"),
        (CANVAS, [mark("anon_aB3dE")], "anonymous"),
        (CANVAS, [mark(system="moodle")], "came from Moodle"),
        (CANVAS.replace(",13,", ",12,"), [mark()], "more than one row"),
        (CANVAS.replace("008", "12"), [mark("12", "folder")], "more than one row"),
        (CANVAS, [mark(), mark("007", "folder", score=None)], "same row"),
        (CANVAS.replace(",12,", ",1.200,"), [mark("1200")], "may have turned it into 1.200"),
        (CANVAS.replace(",12,", ",12.000,"), [mark()], "no row has 12"),
        (CANVAS.replace("007", "7"), [mark("007", "folder")], "spreadsheet may have"),
        (CANVAS.replace("007", "1.23E+11"), [mark("123456789012", "folder")], "spreadsheet"),
        (CANVAS.replace("{}", "EX"), [mark()], "says EX"),
        (MOODLE.replace("Yes", "No"), [mark(system="moodle")], "cannot be changed"),
        (MOODLE, [mark(system="moodle", name="Group A")], "group's submission"),
        (MOODLE, [mark("12", "folder")], "no row has 12"),
        (BRIGHTSPACE, [mark("12", "brightspace", "Other Name")], "no row has the name"),
        # A student has left, and a namesake with another id remains.
        (BRIGHTSPACE, [mark("1", "brightspace", "55 - Zoé Müñara")], "no row has the id"),
        (BRIGHTSPACE + "#98,Munara,Zoe,,#\n", [mark("1", "brightspace")], "more than one row"),
        (BRIGHTSPACE, [mark("1", "brightspace"), mark("2", "brightspace")], "same row"),
        ("Username,a1_knn Points Grade\n#zm,\n", [mark(system="brightspace")], "with Last Name"),
    ],
)
def test_a_student_is_listed_and_never_guessed(text, marks, reason):
    filled = fill(text, *marks)
    assert (scores_in(filled), filled.written) == ({}, [])
    assert reason in filled.unmatched[0].reason


def test_earlier_scores():
    [replaced] = fill(CANVAS, mark(), mark("13")).replaced
    assert (replaced.row, replaced.earlier, replaced.value) == ("Venri, Talo (13)", "1.00", "14.5")
    same = fill(CANVAS, mark("13", score=0.5))
    assert (scores_in(same), same.replaced) == ({"13": "1"}, [])
    assert "keeps the earlier 1.00" in fill(CANVAS, mark("13", score=None)).notices[0]
    assert fill(BLACKBOARD.format("Needs Grading"), mark("tv", "blackboard")).replaced == []


@pytest.mark.parametrize("column", ["Quiz (1)", "quiz", "1"])
def test_a_chosen_column(column):
    filled = fill(CANVAS, column=column, earlier_column="a1_knn (2)")
    assert (filled.column, scores_in(filled)) == ("Quiz (1)", {"12": "2.42"})


@pytest.mark.parametrize(
    ("text", "earlier", "column"),
    [
        (CANVAS, "Quiz (1)", "Quiz (1)"),
        (CANVAS, "Its old title (1)", "Quiz (1)"),
        (CANVAS, "Quiz (77)", "a1_knn (2)"),
        (CANVAS.replace("a1_knn", "a1_knn reflection"), "Quiz (1)", "Quiz (1)"),
        (BLACKBOARD.replace("a1_knn", "HW"), "HW [Total Pts: 10 Score] |4", "HW [Total Pts: 30"),
        (BRIGHTSPACE.replace("a1_knn", "HW"), "HW Points Grade <Numeric MaxPoints:9>", "HW P"),
    ],
)
def test_the_column_of_last_time_comes_first(text, earlier, column):
    data = text.format("").encode()
    filled = fill_gradebook(data, [], assignment="a1_knn", column=None, earlier_column=earlier)
    assert filled.column.startswith(column)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("", None, "is empty"),
        ("PK\x03\x04", None, "workbook"),
        ("First name,Last name,Assignment: A1 (Real)\nTalo,Venri,-\n", None, "grading worksheet"),
        (CANVAS.partition('"')[0], None, "no students"),
        (CANVAS.replace("a1_knn", "Homework"), None, r"--column:\n  Quiz \(1\)\n  Homework \(2\)$"),
        (CANVAS.replace("Quiz", "A1 KNN"), None, "More than one column"),
        (CANVAS, "Section", "No column of scores is named 'Section'"),
        (CANVAS.replace("a1_knn", "a1_knn reflection"), None, "No column"),
        (CANVAS.replace("Quiz", "Quiz 2"), "Quiz", "No column"),
        (BLACKBOARD.replace("a1_knn", "a2_cross_validation"), None, "--column:\n  a2_cross"),
        (CANVAS.replace("30.00", "0.00"), None, "number above 0"),
        (BLACKBOARD.replace("30", "1.000"), None, "not plainly a number"),
        (BLACKBOARD.replace("Score", "Letter"), None, "primary display"),
        (BRIGHTSPACE.replace("Points Grade", "Scheme Symbol"), None, "no column that takes points"),
        (MOODLE.replace("Maximum Grade", "Scale"), None, "takes a scale"),
        (CANVAS.replace('"Müñara, Zoé"', "Müñara, Zoé"), None, "Line 3 .* more cells"),
        (CANVAS.replace(",A,4", ',"A,4'), None, "Line 3 .* quotation mark"),
        (CANVAS[: CANVAS.index("13") + 1], None, "Line 4 .* cut short"),
    ],
)
def test_a_file_that_cannot_be_filled_has_its_cause_named(text, column, message):
    with pytest.raises(CourseError, match=message):
        fill(text, column=column)


def test_a_score_that_is_no_number_is_refused():
    with pytest.raises(CourseError, match="nan out of 15"):
        fill(CANVAS, mark(score=float("nan")))


def test_moodle_gets_a_decimal_point_and_what_it_may_skip_is_listed():
    worksheet = MOODLE.replace(",", ";").replace("30.00", "15,00")
    for score, value, doubt in [(7.5, "7.5", ""), (0, "0", "a zero"), (16, "16", "above the max")]:
        filled = fill(worksheet, mark(system="moodle", score=score))
        assert f";{value};15,00;" in filled.data.decode()
        assert len(filled.to_check) == bool(doubt)
        assert all(doubt in line and "Moodle may skip" in line for line in filled.to_check)


def test_a_translated_worksheet_loses_its_feedback_too():
    filled = fill(
        "ID,Name,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Kommentar\n"
        'Teilnehmer/in12,Zoé Müñara,Abgegeben,,30,Ja,"10. Oktober 2026, 09:05",-,Gut\n',
        mark(system="moodle"),
    )
    assert [row[-1] for row in uploaded(filled.data)] == ["Bewertet", "-"]


def test_where_brightspaces_numbers_are_ids_a_namesake_gets_no_score():
    filled = fill(BRIGHTSPACE, mark("12", "brightspace", "Talo Venri"), mark("55", "brightspace"))
    assert scores_in(filled) == {"12": "14.5"}
    assert "but another id" in filled.unmatched[0].reason


def test_the_remedy_for_two_of_one_name_works():
    gradebook = BRIGHTSPACE + "#98,Müñara,Zoé,,#\n"
    marks = [mark("1", "brightspace", score=1), mark("2", "brightspace", score=2)]
    reasons = [each.reason for each in fill(gradebook, *marks).unmatched]
    (header, first), (_, second) = (re.findall("`(.*?)`", reason) for reason in reasons)
    lines = [header, first.replace("ID", "98"), second.replace("ID", "99")]
    filled = fill(gradebook, *marks, groups=read_groups("\n".join(lines).encode()))
    assert (scores_in(filled), filled.members) == ({"98": "2", "99": "4"}, [])


def test_a_group_that_waits_for_its_score_has_handed_in():
    filled = fill(CANVAS, mark(score=None), groups=read_groups(b"group,id\nRed,12\nRed,13\n"))
    assert (scores_in(filled), filled.no_submission) == ({}, [])


def test_where_brightspaces_numbers_are_ids_a_changed_name_does_no_harm():
    marks = [mark("12", "brightspace", "Talo Venri"), mark("99", "brightspace", "Zoé Kesh")]
    assert scores_in(fill(BRIGHTSPACE, *marks)) == {"12": "14.5", "99": "14.5"}


@pytest.mark.parametrize("system", ["moodle", "brightspace"])
def test_a_number_does_not_outweigh_another_rows_name(system):
    header, row = {
        "moodle": ("Identifier,Full name,Grade,Maximum Grade", "Participant {},Talo {},,30"),
        "brightspace": (BRIGHTSPACE.splitlines()[0], "#{},{},Talo,,#"),
    }[system]
    names = {"11": "Kesh", "12": "Venri", "13": "Dovek"}
    gradebook = "\n".join([header, *(row.format(*each) for each in names.items())])
    marks = [mark("11", system, "Talo Kesh"), mark("12", system, "Talo Dovek")]
    filled = fill(gradebook, *marks)
    assert list(scores_in(filled)) == ["11"]
    assert [each.identity for each in filled.unmatched] == [marks[1].identity]
