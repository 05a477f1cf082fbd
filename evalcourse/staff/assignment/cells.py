"""Refuse a source notebook in which a cell would give something away."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nbformat import NotebookNode
from nbgrader import utils

from evalcourse.errors import CourseError
from evalcourse.staff.assignment.markers import ANY_MARKER, ITEM, RUBRIC, SOLUTION
from evalcourse.staff.assignment.source import Assignment, grade_id
from evalcourse.staff.definitions import definitions_of

ANY_CHECK = re.compile(r"^check\(\s*(\w+)", re.MULTILINE)
RUBRIC_LINE = re.compile(r"^(\*\*Rubric\b|  +> \w).*", re.MULTILINE)  # its heading, or feedback

Faults = Iterator[tuple[NotebookNode, str]]


def refuse_faulty_cells(assignment: Assignment) -> None:
    for faults in (_markers, _copies, _rubrics_with_no_answer, _rubrics_with_no_markers):
        for cell, fault in faults(assignment):
            start = cell.source.strip().partition("\n")[0][:40]
            which = grade_id(cell) or f"that starts {start!r}"
            raise CourseError(f"{assignment.name}: the cell {which} {fault}")


def _markers(assignment: Assignment) -> Faults:
    """A mistyped marker is no error to nbgrader: it just leaves the text in, or takes all out."""
    for cell in assignment.notebook.cells:
        if grade_id(cell) in assignment.exercises and not SOLUTION.search(cell.source):
            lines = "### BEGIN SOLUTION and ### END SOLUTION"
            yield cell, f"needs the lines {lines} around the function's body."
    for cell in assignment.released.cells:
        if marker := ANY_MARKER.search(cell.source):
            yield cell, f"would leak: the marker {marker[0].strip()!r} is mistyped or unpaired."


def _copies(assignment: Assignment) -> Faults:
    """An author tries wrong answers in new cells, and a wrong answer is most of a right one."""
    for cell in (cell for cell in assignment.released.cells if cell.cell_type != "markdown"):
        for name in assignment.exercises.keys() - {grade_id(cell)}:
            if definitions_of(name, cell.source):
                yield cell, f"would leak: it defines {name} too. Remove that copy."
        if cell.cell_type == "code" and not grade_id(cell):
            for name in set(ANY_CHECK.findall(cell.source)) - assignment.exercises.keys():
                remedy = "Delete the trial. If students should get it, make the cell Read-only."
                yield cell, f"would leak: it checks {name}, which looks like a trial. {remedy}"


def _rubrics_with_no_answer(assignment: Assignment) -> Faults:
    """Only its cell's type hides a model answer. A task's text is shown to students."""
    cells = assignment.notebook.cells
    written = {at for at, cell in enumerate(cells) if grade_id(cell) in assignment.written_cells}
    rubrics = {at for at, cell in enumerate(cells) if RUBRIC.search(cell.source)}
    exercises = {at for at, cell in enumerate(cells) if grade_id(cell) in assignment.exercises}
    for at in sorted(rubrics - written - exercises):
        end = min((i for i in written | rubrics | exercises if i > at), default=None)
        if end in written:
            between = cells[at + 1 : end]
            is_sound = utils.is_solution(cells[end]) and not any(map(_is_ordinary_prose, between))
        else:
            is_sound = end == at + 1  # more of the rubric, or a note for TAs on an exercise
        is_below_its_answer = at - 1 in written and not RUBRIC.sub("", cells[at].source).strip()
        if not (is_sound or is_below_its_answer):
            remedy = (
                "Make the cell with the model answer a 'Manually graded answer', and any text "
                "between the two Read-only."
            )
            yield cells[at], f"has a rubric, but no written answer follows it. {remedy}"


def _rubrics_with_no_markers(assignment: Assignment) -> Faults:
    cells = assignment.notebook.cells
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        is_question = following and grade_id(following) in assignment.written_cells
        if cell.cell_type == "markdown" and (is_question or RUBRIC.search(cell.source)):
            shown = RUBRIC.sub("", cell.source)
            if line := ITEM.search(shown) or RUBRIC_LINE.search(shown):
                remedy = (
                    "Put it between === BEGIN MARK SCHEME === and === END MARK SCHEME ===, "
                    "or reword it if students should see it."
                )
                yield cell, f"would leak: {line[0].strip()[:40]!r} looks like a rubric. {remedy}"


def perhaps_more_of_an_answer(assignment: Assignment) -> Iterator[str]:
    """As when the model answer's cell was split. It may also be the start of the next question."""
    for answer, cell in pairwise(assignment.released.cells):
        is_written = grade_id(answer) in assignment.written_cells
        if is_written and _is_ordinary_prose(cell) and not cell.source.lstrip().startswith("#"):
            yield (
                f"students will see {cell.source[:40]!r} below {grade_id(answer)}. If it is more "
                "of the model answer, move it into that cell. If not, make it Read-only."
            )


def _is_ordinary_prose(cell: NotebookNode) -> bool:
    return cell.cell_type != "code" and not grade_id(cell) and bool(cell.source.strip())
