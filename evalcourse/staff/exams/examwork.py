"""One exam's marking in a course: the files of answers that are taken in, and what follows."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.course import Course
from evalcourse.staff.exams import sheet
from evalcourse.staff.exams.exam import Exam, Paper
from evalcourse.staff.exams.scores import Scoring
from evalcourse.staff.exams.typed import files_that_count, put_together
from evalcourse.staff.grading.facts import TypedAnswers, TypedRow, in_force
from evalcourse.staff.grading.refusals import refuse_unknown
from evalcourse.staff.grading.roster import compare_with_roster
from evalcourse.staff.grading.store import Store
from evalcourse.staff.grading.table import Score, Table
from evalcourse.staff.lms.roster import read_given
from evalcourse.staff.reports.outline import Outline, Statement
from evalcourse.staff.submissions.identity import Identity


@dataclass(frozen=True)
class Examwork:
    course: Course
    exam: Exam
    store: Store

    @property
    def files(self) -> list[TypedAnswers]:
        return files_that_count(self.exam, in_force(self.store.facts))

    @property
    def rows(self) -> dict[Identity, list[TypedRow]]:
        return {who: typed.rows for who, typed in put_together(self.exam, self.files).items()}

    def take_in(self, path: Path, reason: str = "") -> None:
        folder = path.resolve().parent
        if folder.parent == self.exam.folder.parent and folder != self.exam.folder:
            raise CourseError(f"{path} is for {folder.name}, not for {self.exam.name}.")
        if not (rows := sheet.typed_rows(self.exam, read_given(path))):
            raise CourseError(f"No answer is typed in {path}, so nothing was changed.")
        is_own = path.resolve() == self.exam.folder / sheet.ANSWERS
        if (rows, is_own) not in [(file.rows, file.is_own) for file in self.files[-1:]]:
            self.store.add([TypedAnswers(path.name, rows, is_own)], reason)

    def notice_edits(self) -> None:
        """A correction in the exam's own answers.csv counts, even if `grade` was not run again."""
        path = self.exam.folder / sheet.ANSWERS
        own = [file.rows for file in files_that_count(self.exam, self.store.facts) if file.is_own]
        if own and path.is_file() and [sheet.typed_rows(self.exam, read_given(path))] != own:
            self.take_in(path)

    def table(self) -> Table:
        scoring, typed = Scoring(self.exam), put_together(self.exam, self.files)
        scores = [
            scoring.score(who, typed[who], self.store.histories[who.student_id]) for who in typed
        ]
        table = Table(self.exam.name, self.exam.maxima, scores)
        absent = (p.student for p in self.exam.papers if p.student and p.student not in typed)
        table.absent = [f"{student.name} ({student.student_id})" for student in absent]
        if self.store.roster:
            compare_with_roster(table, self.store)
        columns = zip(*(row.cells for own in typed.values() for row in own.rows), strict=True)
        if empty := [q for q, cells in zip(table.maxima, columns, strict=False) if not any(cells)]:
            table.notices.append(f"Nobody has an answer to {', '.join(empty)}. Was it left out?")
        return table

    def score_of(self, student: str) -> Score:
        scores = {score.student: score for score in self.table().scores}
        refuse_unknown([student], list(scores), f"for {self.exam.name}")
        return scores[student]

    def feedback_pages(self, student: str) -> list[Path]:
        return [self.course.feedback_page(self.exam.name, student)]

    def outline(self) -> Outline:
        outline = Outline(is_exam=True)
        for label, (problem, part) in self.exam.parts.items():
            outline.lectures[label] = problem.lecture
            outline.titles[label] = f"{label} {part.name}"
            outline.mistakes |= {(label, slip): why for slip, why in part.explanations.items()}
        for student, rows in self.rows.items():
            if paper := self.exam.paper(rows[0].paper):
                statements = zip(self.exam.parts, _statements(paper), strict=True)
                outline.statements[student.student_id] = dict(statements)
        return outline


def _statements(paper: Paper) -> Iterator[Statement]:
    for question in paper.questions:
        first, *others = (
            Statement(question.ask(p), question.working(p)) for p in question.problem.parts
        )
        first.task = f"{question.problem.ask} {question.given}"
        first.table = [(heading, cells) for heading, *cells in question.table]
        yield from (first, *others)
