"""`answers.csv`, into which a TA types what each student wrote, and `key.csv`, which is like it."""

import csv
import io
import re
from collections.abc import Sequence

from evalcourse.errors import CourseError
from evalcourse.staff.exams.exam import Exam, Paper
from evalcourse.staff.files import csv_bytes
from evalcourse.staff.grading.facts import TypedRow
from evalcourse.staff.lms.table import Row, Table, candidate_tables

WHAT = "file of answers"
ANSWERS, KEY = "answers.csv", "key.csv"


def blank_sheet(exam: Exam, papers: Sequence[Paper]) -> bytes:
    return csv_bytes([_headings(exam), *(_start(p) + [""] * len(exam.parts) for p in papers)])


def key_sheet(exam: Exam) -> bytes:
    rows = (_start(paper) + [_short(a.value) for a in paper.answers] for paper in exam.papers)
    return csv_bytes([_headings(exam), *rows])


def with_rows_for(exam: Exam, data: bytes, papers: Sequence[Paper]) -> bytes:
    """Add blank rows to a file that may have been typed in, and saved in another way."""
    table, header, columns = _find_header(exam, data)
    text = io.StringIO(data.decode(table.encoding).rstrip("\r\n") + "\n", newline="")
    text.seek(0, io.SEEK_END)
    for paper in papers:
        cells = dict(zip(columns, _start(paper), strict=False))
        row = [cells.get(at, "") for at in range(len(header.cells))]
        csv.writer(text, delimiter=table.separator, lineterminator="\n").writerow(row)
    return text.getvalue().encode(table.encoding, "replace")


def typed_rows(exam: Exam, data: bytes) -> list[TypedRow]:
    """The rows that hold any answer."""
    table, header, columns = _find_header(exam, data)
    rows = [row for row in table.rows if row.line > header.line and row.cells != header.cells]
    width = max(len(header.cells), min((len(row.cells) for row in rows), default=0))
    for row in rows:
        # An unquoted decimal comma moves the later answers along, even if the last ones are empty.
        if len(row.cells) > width or any(row.cells[len(header.cells) :]):
            raise CourseError(
                f"Line {row.line} of the {WHAT} has more cells than the header. In a file that "
                "is separated by commas, type 0.75 and not 0,75."
            )
        if any("\n" in row.values[at] for at in columns if at < len(row.values) and row[at]):
            raise CourseError(
                f"Line {row.line} of the {WHAT} has a cell of several lines. Is a quotation mark "
                "not closed?"
            )
    cells = ([row[at] for at in columns] for row in rows)
    return [TypedRow(paper, student, typed) for paper, student, *typed in cells if any(typed)]


def _find_header(exam: Exam, data: bytes) -> tuple[Table, Row, list[int]]:
    """Also return where the paper, the student and each part are."""
    wanted = [_plain(heading) for heading in _headings(exam)]
    for table in candidate_tables(data, WHAT):
        for row in table.rows[:20]:
            found = [_plain(cell) for cell in row.cells]
            ours = [each for each in found if each in wanted or re.fullmatch(r"q\d+[a-z]", each)]
            if sorted(ours) == sorted(wanted):
                return table, row, [found.index(each) for each in wanted]
    raise CourseError(
        f"The {WHAT} must have each of these headings once, and no other part's: "
        f"{', '.join(_headings(exam))}. Is it another exam's? Start from {exam.folder / ANSWERS}."
    )


def _headings(exam: Exam) -> list[str]:
    return ["paper", "student_id", *exam.parts]


def _start(paper: Paper) -> list[object]:
    return [paper.number, paper.student.student_id if paper.student else ""]


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def _short(value: float) -> float:
    return int(value) if value.is_integer() else round(value, 6)
