"""Refuse a source notebook in which a cell would give something away."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from evalcourse.errors import CourseError
from evalcourse.staff.assignment.markers import ANY_MARKER, ITEM, RUBRIC, SOLUTION
from evalcourse.staff.assignment.source import Assignment, grade_id
from evalcourse.staff.definitions import definitions_of

ANY_CHECK = re.compile(r"^check\(\s*(\w+)", re.MULTILINE)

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
    for cell in assignment.released.cells:
        for name in assignment.exercises.keys() - {grade_id(cell)}:
            if definitions_of(name, cell.source):
                yield cell, f"would leak: it defines {name} too. Remove that copy."
        if cell.cell_type == "code" and not grade_id(cell):
            for name in set(ANY_CHECK.findall(cell.source)) - assignment.exercises.keys():
                remedy = "Delete the trial. If students should get it, make the cell Read-only."
                yield cell, f"would leak: it checks {name}, which looks like a trial. {remedy}"


def _rubrics_with_no_answer(assignment: Assignment) -> Faults:
    """Only its cell's type hides a model answer."""
    cells = assignment.notebook.cells
    written = {at for at, cell in enumerate(cells) if grade_id(cell) in assignment.written_cells}
    rubrics = {at for at, cell in enumerate(cells) if RUBRIC.search(cell.source)}
    exercises = {at for at, cell in enumerate(cells) if grade_id(cell) in assignment.exercises}
    for at in sorted(rubrics - written - exercises):
        following = min((i for i in written | rubrics | exercises if i > at), default=None)
        is_below_its_answer = at - 1 in written and not RUBRIC.sub("", cells[at].source).strip()
        if not (following in written or following == at + 1 or is_below_its_answer):
            remedy = "Make the cell with the model answer a 'Manually graded answer'."
            yield cells[at], f"has a rubric, but no written answer follows it. {remedy}"


def _rubrics_with_no_markers(assignment: Assignment) -> Faults:
    cells = assignment.notebook.cells
    for question, answer in zip(cells, cells[1:], strict=False):
        is_unmarked = ITEM.search(question.source) and not RUBRIC.search(question.source)
        if is_unmarked and grade_id(answer) in assignment.written_cells:
            markers = "=== BEGIN MARK SCHEME === and === END MARK SCHEME ==="
            yield question, f"would leak: it has a rubric's items. Put them between {markers}."
