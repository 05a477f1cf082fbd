"""One exam's marking in a course: the files of answers that are taken in, and what follows."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.course import Course
from evalcourse.staff.exams import sheet
from evalcourse.staff.exams.exam import Exam, Paper
from evalcourse.staff.exams.scores import Scoring, rows_by_student
from evalcourse.staff.grading.facts import AnyFact, TypedAnswers, TypedRow, in_force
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
    def rows(self) -> dict[Identity, list[TypedRow]]:
        """Where files that stand together have the same paper, the later one's row counts."""
        by_paper: dict[int | str, list[TypedRow]] = {}
        for file in self._not_replaced(in_force(self.store.facts)):
            by_paper |= self._by_paper(file)
        return rows_by_student(self.exam, [row for rows in by_paper.values() for row in rows])

    def _by_paper(self, file: TypedAnswers) -> dict[int | str, list[TypedRow]]:
        rows: dict[int | str, list[TypedRow]] = {}
        for row in file.rows:
            paper = self.exam.paper(row.paper)
            rows.setdefault(paper.number if paper else row.student or row.paper, []).append(row)
        return rows

    def _not_replaced(self, facts: list[AnyFact]) -> list[TypedAnswers]:
        """TAs may each type a part of the class. A file with most of another's papers is its newer
        copy, so a row that was emptied in it no longer counts."""
        files: list[TypedAnswers] = []
        for new in (fact for fact in facts if isinstance(fact, TypedAnswers)):
            papers = self._by_paper(new).keys()
            files = [
                old
                for old in files
                if old.name != sheet.KEY
                and not (old.is_own and new.is_own)
                and len(papers & self._by_paper(old).keys()) <= len(old.rows) / 2
            ] + [new]
        return files

    def take_in(self, path: Path, reason: str = "") -> None:
        folder = path.resolve().parent
        if folder.parent == self.exam.folder.parent and folder != self.exam.folder:
            raise CourseError(f"{path} is for {folder.name}, not for {self.exam.name}.")
        if not (rows := sheet.typed_rows(self.exam, read_given(path))):
            raise CourseError(f"No answer is typed in {path}, so nothing was changed.")
        is_own = path.resolve() == self.exam.folder / sheet.ANSWERS
        latest = self._not_replaced(in_force(self.store.facts))[-1:]
        if [(file.rows, file.is_own) for file in latest] != [(rows, is_own)]:
            self.store.add([TypedAnswers(path.name, rows, is_own)], reason)

    def notice_edits(self) -> None:
        """A correction in the exam's own answers.csv counts, even if `grade` was not run again."""
        path = self.exam.folder / sheet.ANSWERS
        own = [file.rows for file in self._not_replaced(self.store.facts) if file.is_own]
        if own and path.is_file() and [sheet.typed_rows(self.exam, read_given(path))] != own:
            self.take_in(path)

    def table(self) -> Table:
        rows = self.rows
        columns = zip(*(row.cells for own in rows.values() for row in own), strict=True)
        empty = [q for q, cells in zip(self.exam.parts, columns, strict=False) if not any(cells)]
        scoring = Scoring(self.exam, list(self._doubts(empty if len(rows) > 2 else [])))
        scores = [
            scoring.score(who, rows[who], self.store.histories[who.student_id]) for who in rows
        ]
        table = Table(self.exam.name, self.exam.maxima, scores)
        absent = (p.student for p in self.exam.papers if p.student and p.student not in rows)
        table.absent = [f"{student.name} ({student.student_id})" for student in absent]
        if self.store.roster:
            compare_with_roster(table, self.store)
        if empty:
            table.notices.append(f"Nobody has an answer to {', '.join(empty)}. Was it left out?")
        return table

    def _doubts(self, empty: list[str]) -> Iterator[str]:
        if any(file.name == sheet.KEY for file in self._not_replaced(in_force(self.store.facts))):
            yield f"These answers are from {sheet.KEY}, and not from the students"
        typed = {problem.name for q, (problem, _) in self.exam.parts.items() if q not in empty}
        for number, problem in enumerate(self.exam.problems, 1):
            if problem.name not in typed:
                yield f"Problem {number} is typed for nobody. If all left it out, type - in a cell"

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
