"""From a roster to a filled gradebook, through the answers that a TA types."""

import re

import pytest

from evalcourse.staff.exams.exam import open_exam
from evalcourse.staff.exams.sheet import typed_rows
from tests.problems.exams import MARKUP, rows_of, said, save
from tests.staff.courses import changes, grades


def key(course):
    return rows_of(course.root / "exams/mid/key.csv")


def emptied(row):
    return row | dict.fromkeys(list(row)[2:], "")


def grade(course, rows, separator=","):
    return said(
        course, "grade", "mid", save(course.root / "exams/mid/answers.csv", rows, separator)
    )


def exported(course):
    output = course.root / "filled.csv"
    told = said(course, "export", "mid", course.root / "roster.csv", "--output", output)
    return {row["ID"]: float(row["mid (77)"]) for row in rows_of(output) if row["ID"]}, told


def test_from_a_roster_to_a_filled_gradebook(course):
    right, swapped, absent, zeros, own, spare, *_ = key(course)
    tp, fn, fp, tn = (int(swapped[f"Q1{letter}"]) for letter in "abcd")
    swapped |= {"Q1b": fp, "Q1c": fn, "Q1e": f"{tp}/{tp + fn}", "Q1f": f"{tp / (tp + fp):.0%}"}
    swapped["Q1g"] = f"{tn / (tn + fp):.2f}"
    zeros |= dict.fromkeys(list(zeros)[2:], "0")
    spare["student_id"] = "505"  # who lost their own paper
    rows = [right, swapped, emptied(absent), zeros, emptied(own), spare]
    told = grade(course, [{k: str(v).replace(".", ",") for k, v in r.items()} for r in rows], ";")
    assert "4 graded" in told and re.search(r"Not handed in:\n.*canvas-503\)\n[^ ]", told)
    assert exported(course)[0] == {"501": 15, "502": 14, "504": 0, "505": 15}

    assert "Q1b: FP and FN swapped" in grades(course, "mid")["canvas-502"]["mistakes"]
    page = course.feedback_page("mid", "canvas-502").read_text(encoding="utf-8")
    for words in (
        "14 of 15",
        "FP and FN swapped",
        "follows from your earlier",
        "So FP is",
        "Truth",
    ):
        assert words in page
    report = (course.results("mid") / "report.html").read_text(encoding="utf-8")
    assert "Q1b fp" in report and "<b>FP and FN swapped</b>" in report
    assert MARKUP not in report and "&lt;b&gt;&amp;amp;" in report


def test_what_cannot_be_trusted_is_a_finding_and_is_not_exported(course):
    rows = key(course)
    rows[0]["Q1e"] = "4-Mar"
    rows[1]["paper"] = "22"
    rows[2] |= dict(list(rows[6].items())[2:])
    rows[6] = emptied(rows[6])
    rows[7] = emptied(rows[7])
    grade(course, rows)
    found = {
        student: (row["score"], row["notes"]) for student, row in grades(course, "mid").items()
    }
    assert found["canvas-501"] == ("", "Q1e holds '4-Mar', not a number")
    assert found["canvas-502"] == ("", "There is no paper '22'")
    assert found["canvas-503"][1] == "The answers fit paper 7 far better than paper 3"
    assert found["paper-6"] == ("", "Paper 6 has answers, but no student_id")
    assert exported(course)[0] == {"504": 15, "505": 15}

    report = (course.results("mid") / "report.html").read_text(encoding="utf-8")
    [finding] = re.findall(r"evalcourse settle mid canvas-503 (\w+)", report)
    assert "Settled" in said(course, "settle", "mid", "canvas-503", finding)
    said(course, "adjust", "mid", "canvas-501", "--points", "Q1e=0.5", "--reason", "smudged")
    assert exported(course)[0].keys() == {"501", "503", "504", "505"}
    assert grades(course, "mid")["canvas-501"]["score"] == "14.5"
    assert 'gave 0.5 for Q1e, because "smudged"' in changes(course, "mid")[-1]["why"]


def test_a_row_for_another_student_or_a_second_one_is_a_finding(course):
    first, second, third, _, _, spare, *_ = key(course)
    first["student_id"], second["student_id"] = second["student_id"], first["student_id"]
    grade(course, [first, second, third, spare | {"student_id": "canvas-503"}])
    found = grades(course, "mid")
    assert found["canvas-502"]["notes"] == "Paper 1 was printed for canvas-501"
    assert found["canvas-503"]["notes"] == "Several rows are theirs, for the papers 3 and 6"
    assert {row["final"] for row in found.values()} == {"no"}


def test_a_correction_counts_without_grade_is_logged_and_can_be_undone(course):
    rows = key(course)[:2]
    grade(course, rows)
    grade(course, rows)
    save(course.root / "exams/mid/answers.csv", [rows[0] | {"Q3a": "-"}, emptied(rows[1])])
    assert exported(course)[0] == {"501": 14}
    assert [(row["before"], row["after"], row["why"]) for row in changes(course, "mid")[2:]] == [
        ("15", "14", "#2 took in answers.csv (Q3a 1 to 0)"),
        ("15", "", "#2 took in answers.csv, no attempt is left"),
    ]
    assert "#2 took in" in said(course, "undo", "mid")
    said(course, "undo", "mid", "2")
    assert exported(course)[0] == {"501": 15, "502": 15}


def take_in(course, path, *typed):
    """Grade a copy of the blank file with these rows typed, and return what is exported."""
    rows = {row["paper"]: emptied(row) for row in key(course)} | {r["paper"]: r for r in typed}
    said(course, "grade", "mid", save(path, list(rows.values())))
    return exported(course)[0]


EVERYONE = dict.fromkeys(["501", "502", "503", "504", "505"], 15)


def test_tas_each_type_some_papers_and_correct_them(course, tmp_path):
    first, second, third, fourth, fifth, *_ = key(course)
    grade(course, [first, second])
    assert take_in(course, tmp_path / "answers.csv", third, fourth, fifth) == EVERYONE
    assert "505" not in take_in(course, tmp_path / "answers.csv", third, fourth)
    save(course.root / "exams/mid/answers.csv", [first | {"Q3a": "-"}, second])
    assert exported(course)[0] == {"501": 14, "502": 15, "503": 15, "504": 15}
    assert take_in(course, tmp_path / "all.csv", *key(course)[:5]) == EVERYONE
    assert take_in(course, tmp_path / "answers.csv", third, fourth) == EVERYONE


def test_files_that_differ_on_a_paper_are_a_finding_in_either_order(course, tmp_path):
    first, second, _, _, _, spare, *_ = key(course)
    mistyped, with_spare = first | {"Q3a": "-"}, spare | {"student_id": "504"}
    assert take_in(course, tmp_path / "a.csv", mistyped, second) == {"501": 14, "502": 15}
    assert take_in(course, tmp_path / "fix.csv", first) == {"502": 15}
    assert "in fix.csv, which counts, but - in" in grades(course, "mid")["canvas-501"]["notes"]
    report = (course.results("mid") / "report.html").read_text(encoding="utf-8")
    said(course, "settle", "mid", "canvas-501", *re.findall(r"mid canvas-501 (\w{6})", report))
    assert exported(course)[0] == {"501": 15, "502": 15}
    assert take_in(course, tmp_path / "a.csv", mistyped, second, with_spare).keys() == {
        "502",
        "504",
    }
    assert take_in(course, tmp_path / "b.csv", spare | {"student_id": "505"}) == {"502": 15}


def test_tas_each_type_some_problems(course, tmp_path):
    def only(problems):
        rows = key(course)[2:5]
        return [emptied(r) | {q: r[q] for q in r if q.startswith(problems)} for r in rows]

    grade(course, key(course)[:2])
    assert take_in(course, tmp_path / "a.csv", *only("Q1")) == {"501": 15, "502": 15}
    assert take_in(course, tmp_path / "b.csv", *only(("Q2", "Q3"))) == EVERYONE


def test_a_percentage_with_no_sign_is_a_finding(course):
    rows = key(course)[:3]
    percent = [f"{100 * float(row['Q1e']):.0f}" for row in rows]
    rows[0]["Q1e"], rows[1]["Q1e"], rows[2]["Q1e"] = percent[0], f"{percent[1]}%", "150"
    rows[2]["Q1a"] += "00"  # a count is never a percentage
    grade(course, rows)
    notes = grades(course, "mid")["canvas-501"]["notes"]
    assert notes == f"Q1e holds {percent[0]}, which is right with a % sign"
    assert exported(course)[0] == {"502": 15, "503": 13}
    assert "Compare the row with the paper" in (course.results("mid") / "report.html").read_text(
        encoding="utf-8"
    )


def test_a_row_that_slipped_along_and_a_date_that_lost_its_format_are_findings(course):
    def retyped(row, change):
        return dict(zip(row, change(list(row.values())), strict=True))

    left, right, dated, weak, *_ = key(course)
    left = retyped(left, lambda cells: [*cells[:2], *cells[3:], ""])
    right = retyped(right, lambda cells: [*cells[:12], "", *cells[12:-1]])
    weak = retyped(weak, lambda cells: [*cells[:2], *["999"] * 12, *cells[14:]])
    grade(course, [left, right, dated | {"Q1e": "46056"}, weak])
    notes = {student[-3:]: row["notes"] for student, row in grades(course, "mid").items()}
    assert notes["501"] == notes["502"] and "a column beside" in notes["501"]
    assert "Q1e holds 46056" in notes["503"]
    assert exported(course)[0] == {"504": 3}


def test_the_key_can_be_graded_but_its_scores_reach_no_student(course):
    said(course, "grade", "mid", course.root / "exams/mid/key.csv")
    assert grades(course, "mid")["canvas-501"]["score"] == "15"
    scores, told = exported(course)
    assert scores == {} and "from key.csv" in told
    grade(course, key(course)[:1])
    assert exported(course)[0] == {"501": 15}


def test_scores_are_not_final_while_a_problem_is_typed_for_nobody(course):
    rows = [row | dict.fromkeys(["Q3a", "Q3b", "Q3c"], "") for row in key(course)[:3]]
    grade(course, rows)
    scores, told = exported(course)
    assert scores == {} and "Problem 3 is empty for all in answers.csv" in told
    grade(course, [rows[0] | {"Q3a": "-"}, *rows[1:]])
    assert exported(course)[0] == {"501": 12, "502": 12, "503": 12}


def test_a_column_that_nobody_typed_is_pointed_out(course):
    assert "Nobody has an answer to Q3c." in grade(course, [r | {"Q3c": ""} for r in key(course)])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("", "", "No answer is typed"),
        (",Q3c", "", "must have each of these headings"),
        ("Q3c", "Q3c,Q4a", "Is it another exam's?"),
        ("canvas-502,", "canvas-502,0,5", "Line 3 of the file of answers has more cells"),
        ("canvas-502,", 'canvas-502,"5', "Is a quotation mark not closed?"),
    ],
)
def test_a_file_that_is_refused_leaves_no_trace(with_exam, tmp_path, old, new, message):
    text = (with_exam.root / "exams/mid/answers.csv").read_text(encoding="utf-8")
    (tmp_path / "typed.csv").write_text(text.replace(old, new), encoding="utf-8")
    assert message in said(with_exam, "grade", "mid", tmp_path / "typed.csv")
    assert not with_exam.results("mid").exists()


def test_columns_may_be_moved_renamed_or_added_under_a_title(with_exam):
    exam = open_exam(with_exam, "mid")
    clean = (exam.folder / "key.csv").read_text(encoding="utf-8")
    lines = ["\t".join(["note", *reversed(line.split(","))]) for line in clean.splitlines()]
    lines[0] = lines[0].upper().replace("_", " ")
    saved = "\r\n".join(["Midterm", "", *lines, "\t\t"]).encode("utf-16")
    assert typed_rows(exam, saved) == typed_rows(exam, clean.encode()) != []
