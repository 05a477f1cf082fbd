"""A written question as its markers see it: the statement, the model answer and the rubric."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from nbformat import NotebookNode
from nbgrader import utils

from evalcourse.staff.assignment.markers import ITEM, RUBRIC, without_rubric_and_markers
from evalcourse.staff.assignment.source import Assignment, grade_id
from evalcourse.staff.files import digest

LABEL = re.compile(r"\s*\{#([\w-]+)\}$")
DIRECTION = re.compile(r"^\W*Start from (full marks|0|zero)\W*$", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Item:
    """A line of a rubric that a marker can tick."""

    id: str  # from its first text. It stays when the item is reworded
    text: str
    comment: str  # for the student
    points: float
    label: str = ""  # the author's own name for it, written as {#name} after the text


@dataclass(frozen=True)
class Question:
    name: str
    maximum: float
    statement: list[NotebookNode]
    model: list[NotebookNode]  # none for an nbgrader task
    rubric: list[Item | str]  # the items, and the prose between them

    @property
    def items(self) -> list[Item]:
        return [each for each in self.rubric if isinstance(each, Item)]

    @property
    def stated_direction(self) -> str | None:
        stated = DIRECTION.search("\n".join(each for each in self.rubric if isinstance(each, str)))
        return stated and stated[1].lower()

    @property
    def counts_down(self) -> bool:
        """Unless it says so itself: if it has deductions, and cannot reach full marks from 0."""
        if self.stated_direction:
            return self.stated_direction == "full marks"
        points = [item.points for item in self.items]
        gains = sum(each for each in points if each > 0)
        return any(each < 0 for each in points) and gains < self.maximum - 1e-9


def questions_of(assignment: Assignment) -> list[Question]:
    cells, questions = assignment.notebook.cells, []
    for place, cell in enumerate(cells):
        if (name := grade_id(cell)) in assignment.written_cells:
            own = [*reversed(list(takewhile(_is_prose, reversed(cells[:place])))), cell]
            scheme = "\n".join(text for each in own for text in RUBRIC.findall(each.source))
            shown = [_without_markers(each) for each in own]
            statement, model = (shown, []) if utils.is_task(cell) else (shown[:-1], shown[-1:])
            maximum = assignment.maxima[name]
            questions.append(Question(name, maximum, statement, model, read_rubric(scheme)))
    return questions


def read_rubric(scheme: str) -> list[Item | str]:
    first, *rest = ITEM.split(scheme)
    rubric: list[Item | str] = [first.strip()]
    seen: Counter[str] = Counter()
    for points, body, prose in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts = re.split(r"\n[ \t]*>", body)
        text, comment = " ".join(parts[0].split()), " ".join(" ".join(parts[1:]).split())
        number = float(points.replace(",", ".").replace("−", "-").replace(" ", ""))
        label = named[1] if (named := LABEL.search(text)) else ""
        text = LABEL.sub("", text)
        seen[text] += 1
        item = Item(digest([text, seen[text]])[:8], text, comment, number, label)
        rubric += [item, prose.strip()]
    return [each for each in rubric if each]


def _is_prose(cell: NotebookNode) -> bool:
    is_answered = utils.is_grade(cell) or utils.is_solution(cell) or utils.is_task(cell)
    return cell.cell_type == "markdown" and not is_answered


def _without_markers(cell: NotebookNode) -> NotebookNode:
    return NotebookNode(cell, source=without_rubric_and_markers(cell.source))
