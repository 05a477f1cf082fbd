"""Make the file of scores to upload from the gradebook that an LMS exported.

An importer takes every cell as the truth, a stale or blank one too. So the file holds only this
assignment's column, and only the rows that get a score.
"""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from evalcourse.errors import CourseError
from evalcourse.staff.lms.groups import Groups
from evalcourse.staff.lms.layouts import Column, Layout, read_layout
from evalcourse.staff.lms.matching import match_rows, without_submission
from evalcourse.staff.lms.numbers import decimal_mark, read_number, write_number
from evalcourse.staff.lms.table import Row
from evalcourse.staff.submissions.identity import Identity, safe_id

# What gradebooks put in a cell that has no score yet, and in one that should never get one.
_NO_SCORE = re.compile(r"|-|needs (grading|marking).*|in progress.*", re.IGNORECASE)
_EXCUSED = re.compile(r"ex|excused|exempt(ed)?|n/a", re.IGNORECASE)
_NO = re.compile(
    "no|nein|non|não|ne[eijm]?|nie|nu|ei|hayır|όχι|нет|ні|не|לא|لا|否|いいえ|아니[오요]|không"
)


@dataclass(frozen=True)
class Score:
    """A student's score. None is for work with no final score: its row is left out."""

    identity: Identity
    points: float | None
    max_score: float


@dataclass(frozen=True)
class Written:
    """A score as it stands in a row. `earlier` is the different one it replaced, if any."""

    identity: Identity
    row: str
    value: str
    earlier: str = ""


@dataclass(frozen=True)
class Unmatched:
    """A student whose score is not in the file, and why."""

    identity: Identity
    reason: str
    is_closed: bool = False  # the LMS wants no score in their row


@dataclass(frozen=True)
class Filled:
    """The filled file, and what became of each score."""

    data: bytes
    system: str
    column: str
    # The column's maximum, where the file gives one, and the factor that scores were multiplied by.
    maximum: float | None
    scale: float
    written: list[Written] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)
    ungradable: list[Identity] = field(default_factory=list)
    no_submission: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)  # those of them who have a score in the file
    to_check: list[str] = field(default_factory=list)  # written, though the row gives cause to look
    # A submission, and a member of its group whom the LMS does not know to be one.
    members: list[tuple[Identity, Identity]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def replaced(self) -> list[Written]:
        return [entry for entry in self.written if entry.earlier]


def fill_gradebook(
    data: bytes,
    scores: Sequence[Score],
    *,
    assignment: str,
    column: str | None,
    earlier_column: str = "",
    groups: Groups | None = None,
) -> Filled:
    """Put the scores into the column named `column`, or the assignment's, or the earlier one."""
    layout = read_layout(data)
    if not layout.students:
        raise CourseError("The gradebook lists no students. Export it with the whole class.")
    target = _choose_column(layout, assignment, column, earlier_column)
    known_mark = _decimal_mark(layout, target)
    if layout.system in ("canvas", "moodle"):
        mark_written = "."  # they read it in every language, but Moodle may read 7,5 as 7
    else:  # spreadsheets separate cells by semicolons where the comma is taken for decimals
        mark_written = known_mark or ("," if layout.table.separator == ";" else ".")
    maximum = _maximum(target, known_mark)
    filled = Filled(data, layout.system, target.heading, maximum, _scale(scores, maximum))
    if maximum is None:
        filled.notices.append("The file gives no maximum for the column, so scores are not scaled.")

    matches, notices = match_rows([score.identity for score in scores], layout, groups or {})
    filled.notices.extend(notices)
    values: dict[Row, str] = {}
    for score, match in zip(scores, matches, strict=True):
        rows = [] if match.problem else match.rows
        if score.points is None:
            filled.ungradable.append(score.identity)
            for row in rows:
                if not _NO_SCORE.fullmatch(kept := row[target.index]):
                    who = layout.describe(row)
                    filled.notices.append(f"{who} has no score now, and keeps the earlier {kept}.")
            continue
        value = write_number(score.points * filled.scale, mark_written)
        problems = [match.problem, *(_why_closed(layout, row, target) for row in rows)]
        for problem in filter(None, problems):
            reason = f"{problem} (their score: {value})"
            filled.unmatched.append(Unmatched(score.identity, reason, is_closed=bool(rows)))
        for row in [row for row in rows if not _why_closed(layout, row, target)]:
            earlier, who = row[target.index], layout.describe(row)
            is_same = read_number(earlier, known_mark) == read_number(value, mark_written)
            earlier = "" if is_same or _NO_SCORE.fullmatch(earlier) else earlier
            filled.written.append(Written(score.identity, who, value, earlier))
            values[row] = value
            if row in match.others:
                filled.members.append((score.identity, _identity_in(layout, row)))
            if doubt := _doubt(layout, read_number(value, mark_written) or 0, maximum):
                filled.to_check.append(f"{who}: {value} {doubt}")

    filled.to_check.extend(_odd_statuses(layout, list(values)))
    for row in without_submission(layout, matches):
        filled.no_submission.append(who := layout.describe(row))
        if read_number(row[target.index], known_mark):
            filled.stale.append(f"{who}: {row[target.index]}")
    if any(match.by_name for match in matches):
        filled.notices.append("The download and the gradebook share no id, so names were matched.")
    return replace(filled, data=_upload(layout, target, values))


def _upload(layout: Layout, target: Column, values: dict[Row, str]) -> bytes:
    table, columns = layout.table, sorted({*layout.needed, target.index})
    accepted = {"canvas": ",;", "blackboard": "\t,"}.get(layout.system, table.separator)
    separator = table.separator if table.separator in accepted else accepted[0]
    is_quoted = layout.system == "blackboard"  # its manual asks for that
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=separator, quoting=csv.QUOTE_ALL if is_quoted else csv.QUOTE_MINIMAL
    )
    for row in filter(None, [layout.header, layout.maxima, *sorted(values, key=lambda r: r.line)]):
        cells = dict(enumerate(row.values))
        if row in values:
            cells[target.index] = values[row]
        writer.writerow(cells.get(column, "") for column in columns)
    encoding = "utf_8" if layout.system in ("canvas", "moodle") else table.encoding
    mark = "\ufeff" if table.has_byte_order_mark and "utf" in encoding else ""
    return (mark + text.getvalue()).encode(encoding)


def _choose_column(layout: Layout, assignment: str, wanted: str | None, earlier: str) -> Column:
    columns = layout.columns
    if not columns:
        raise CourseError(
            f"The gradebook has no column that takes points. Create one for {assignment} in "
            f"{layout.system.title()}, then export the file again, with grades as points."
        )
    if wanted:
        chosen = _columns_called(wanted, columns)
    elif layout.system == "moodle":  # a worksheet belongs to one assignment
        chosen = columns
    else:
        chosen = _columns_called(earlier, columns) or _columns_called(assignment, columns)
    if len(chosen) != 1:
        choices = "".join(f"\n  {column.heading}" for column in chosen or columns)
        raise CourseError(
            f"{'More than one' if chosen else 'No'} column of scores is named "
            f"{wanted or assignment!r}. Choose one of these with --column:{choices}"
        )
    if chosen[0].fault:
        raise CourseError(f"The column {chosen[0].heading!r} {chosen[0].fault}. Export it again.")
    return chosen[0]


def _columns_called(name: str, columns: list[Column]) -> list[Column]:
    """By heading, title or number. A heading changes with the column's title or its maximum."""
    title = _plain(re.sub(r" Points Grade.*", "", name))
    number = re.sub(r".*[(|](\d+)\)?$", r"\1", name)
    return (
        [column for column in columns if column.heading == name]
        or [column for column in columns if title and _plain(column.title) == title]
        or [column for column in columns if number and column.number == number]
    )


def _doubt(layout: Layout, score: float, maximum: float | None) -> str:
    in_moodle = ", which Moodle may skip: enter it by hand" if layout.system == "moodle" else ""
    if maximum and score > maximum:
        return f"is above the maximum of {maximum:g}{in_moodle}"
    return f"is a zero{in_moodle}" if score == 0 and in_moodle else ""


def _odd_statuses(layout: Layout, rows: list[Row]) -> list[str]:
    """Moodle's worksheet alone tells of lateness and drafts, in the user's language."""
    if layout.status is None or not rows:
        return []
    states = [row[layout.status].partition(" - ")[0] for row in rows]
    [(usual, _)] = Counter(states).most_common(1)
    return [
        f"{layout.describe(row)}: {row[layout.status]}"
        for row, state in zip(rows, states, strict=True)
        if re.search(r"\d|(?i:draft|reopened)", row[layout.status]) or state != usual
    ]


def _identity_in(layout: Layout, row: Row) -> Identity:
    key, name = layout.own_key(row), layout.name(row)
    if layout.system != "moodle":
        return Identity(safe_id(key), name, layout.system, key)
    label = f"{' '.join(re.findall(r'[^_/]+', name))}_{key}"
    return Identity(f"moodle-{key}", name, "moodle", key, label)


def _plain(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", title.casefold()))


def _decimal_mark(layout: Layout, target: Column) -> str | None:
    """Cells come before maxima, since a spreadsheet does not convert those inside headings."""
    columns = [target, *layout.columns]
    cells = (row[column.index] for column in columns for row in layout.students)
    return decimal_mark(cells) or decimal_mark(column.maximum for column in columns)


def _maximum(column: Column, mark: str | None) -> float | None:
    if not column.maximum:
        return None
    maximum = read_number(column.maximum, mark)
    if maximum is None or maximum <= 0:
        raise CourseError(
            f"The maximum of {column.heading!r} is {column.maximum!r}, which is not plainly a "
            "number above 0. Set the points in the LMS, and use the file as the LMS exports it."
        )
    return maximum


def _scale(scores: Sequence[Score], maximum: float | None) -> float:
    scored = [score for score in scores if score.points is not None]
    for score in scored:
        if not (math.isfinite(score.points or 0) and 0 < score.max_score < math.inf):
            raise CourseError(
                f"{score.identity.student_id} has {score.points} out of {score.max_score}, "
                "which cannot go in a gradebook. Grade the assignment again."
            )
    if not all(math.isclose(score.max_score, scored[0].max_score) for score in scored):
        raise CourseError("The scores are out of different totals. Grade the whole class again.")
    return maximum / scored[0].max_score if maximum and scored else 1.0


def _why_closed(layout: Layout, row: Row, column: Column) -> str:
    if _EXCUSED.fullmatch(row[column.index]):
        return f"the row of {layout.describe(row)} says {row[column.index]}, and was left as it is"
    if any(_NO.fullmatch(row[index].casefold()) for index in layout.changeable):
        return f"Moodle says that the grade of {layout.describe(row)} cannot be changed"
    return ""
