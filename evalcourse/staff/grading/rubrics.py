"""The rubrics and the sheets' marks, as the facts give them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from evalcourse.staff.assignment.source import Assignment
from evalcourse.staff.grading.facts import AnyFact, SheetMarks, SourceRubric, in_force
from evalcourse.staff.marking.edits import Edit, Rubric, SheetMark, by_subject, still_standing
from evalcourse.staff.marking.identity import alias, with_earlier_ids
from evalcourse.staff.marking.questions import questions_of

POINTS = re.compile(r" \(\*\*[-+][\d.]+\*\*\)$")  # as they end a ticked item's line


class Sheets:
    def __init__(self, assignment: Assignment, recorded: list[AnyFact]) -> None:
        self.assignment = assignment
        self._brought_by: dict[str, int] = {}  # the fact of each edit
        sources = [fact for fact in recorded if isinstance(fact, SourceRubric)]
        files = [fact for fact in in_force(recorded) if isinstance(fact, SheetMarks)]
        for fact in files:
            for edit in [*fact.marks, *fact.items]:
                self._brought_by.setdefault(edit.id, fact.number)
        self.marks = still_standing(edit for fact in files for edit in fact.marks)
        edits = still_standing(edit for fact in files for edit in fact.items)
        # Once the instructor gives an item other points in the source, a marker's no longer hold.
        self.overruled = [
            edit
            for edit in edits
            if any(
                fact.question == edit.question and edit.about in fact.changed
                for fact in sources
                if fact.number > self._brought_by[edit.id]
            )
        ]
        self.item_edits = edits  # a new edit on a sheet must follow an overruled one too
        edits_in_force = [edit for edit in edits if edit not in self.overruled]
        self.rubrics = {
            question: Rubric(
                assignment.maxima[question],
                fact.counts_down,
                fact.items,
                fact.retired,
                [edit for edit in edits_in_force if edit.question == question],
            )
            for question, fact in latest_rubrics(recorded).items()
            if question in assignment.maxima
        }
        self._every_mark = by_subject(edit for fact in files for edit in fact.marks)
        self._wordings = [item for fact in sources for item in fact.items]
        added = [edit for fact in recorded if isinstance(fact, SheetMarks) for edit in fact.items]
        self.every_item = {(edit.question, edit.about) for edit in added}
        self.every_item |= {(f.question, item.id) for f in sources for item in f.items + f.retired}
        self._edits = by_subject(self.marks)
        marked = [edit for edit in self.marks if edit.is_mark]
        self._marked = {(student, edit.question) for edit in marked for student in edit.students}
        self.mark = cache(self._mark)

    def alias(self, student: str) -> str:
        return alias(self.assignment.seed, self.assignment.name, student)

    def has(self, edit: Edit) -> bool:
        return edit.id in self._brought_by

    def has_marked(self, student: str, question: str) -> bool:
        """Whether a sheet marked some answer of this student's."""
        return bool(self._marked) and (self.alias(student), question) in self._marked

    def names(self, student: str, question: str, answer: str) -> bool:
        """Whether a sheet showed this answer as that student's."""
        edits = self._edits.get((question, answer), [])
        return any(self.alias(student) in edit.students for edit in edits)

    def without_their_lines(self, comment: str, question: str, answer: str) -> str:
        """A Formgrader tab that was opened before a take-in saves the sheets' old lines too."""
        edits = self._every_mark[question, answer]
        ticks = {tick for edit in edits for tick in edit.ticks}
        items = [*self._wordings, *self.rubrics[question].items.values()]
        theirs = {f"- {item.comment or item.text}" for item in items if item.id in ticks}
        theirs |= {line for edit in edits for line in edit.comment.strip().splitlines() if line}
        lines = [line for line in comment.splitlines() if POINTS.sub("", line) not in theirs]
        return "\n".join(lines).strip()

    def _mark(self, question: str, answer: str) -> SheetMark | None:
        if not (edits := self._edits.get((question, answer))):
            return None
        fact = max(self._brought_by[edit.id] for edit in edits)
        return replace(self.rubrics[question].mark(edits), fact=fact)


def latest_rubrics(recorded: list[AnyFact]) -> dict[str, SourceRubric]:
    return {fact.question: fact for fact in recorded if isinstance(fact, SourceRubric)}


def changed_rubrics(assignment: Assignment, recorded: list[AnyFact]) -> Iterator[SourceRubric]:
    """A fact for each question whose rubric in the source is not as it was last read."""
    latest = latest_rubrics(recorded)
    for question in questions_of(assignment):
        if not (then := latest.get(question.name)):
            items = with_earlier_ids(question, [])
            yield SourceRubric(question.name, items, question.counts_down, outside=True)
            continue
        items = with_earlier_ids(question, then.items)
        # Unless the source says otherwise, a rubric keeps its direction when items are added.
        is_kept = then.items and question.stated_direction is None
        counts_down = then.counts_down if is_kept else question.counts_down
        if (items, counts_down) != (then.items, then.counts_down):
            points = {item.id: item.points for item in items}
            changed = [item.id for item in then.items if points.get(item.id) != item.points]
            turned = counts_down != then.counts_down
            yield SourceRubric(
                question.name, items, counts_down, changed, turned, then.retired, outside=True
            )
