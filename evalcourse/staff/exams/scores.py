"""From the rows that a TA typed to each student's score, with what the TA must look at."""

import numpy as np

from evalcourse.checks.judge import Verdict
from evalcourse.staff.exams.exam import Exam, Paper
from evalcourse.staff.exams.marking import Marked, Number, State, mark, read_number
from evalcourse.staff.exams.questions import Answer, number_text
from evalcourse.staff.exams.typed import Typed
from evalcourse.staff.files import digest
from evalcourse.staff.findings import Finding, Kind
from evalcourse.staff.grading.facts import Mark, MarkedAnswer
from evalcourse.staff.grading.history import History
from evalcourse.staff.grading.table import Result, Score
from evalcourse.staff.submissions.identity import Identity

NO_ANSWER = ("", "-", "–", "—")
DATES = range(43_831, 54_789)  # the years 2020 to 2049, as a spreadsheet counts days


class Scoring:
    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self.rules = digest([problem.file.read_bytes() for problem in exam.problems])
        answers = [paper.answers for paper in exam.papers]
        self.keys = np.array([[a.value for a in row] for row in answers])
        self.tolerances = np.array([[a.part.tolerance(a.value) for a in row] for row in answers])

    def score(self, student: Identity, typed: Typed, history: History) -> Score:
        rows = typed.rows
        row, paper = rows[0], self.exam.paper(rows[0].paper)
        work = digest([(each.paper, list(map(read_number, each.cells))) for each in rows])
        result = Result(1, work=work, rules=self.rules)
        score = Score(student, student.name, result, dict.fromkeys(self.exam.parts, Mark()))
        if len(rows) > 1:
            papers = " and ".join(each.paper for each in rows)
            _find(score, Kind.WHOSE_PAPER, f"Several rows are theirs, for the papers {papers}")
        elif paper is None:
            _find(score, Kind.UNKNOWN_PAPER, f"There is no paper {row.paper!r}")
        elif not (paper.student or row.student):
            _find(score, Kind.WHOSE_PAPER, f"Paper {paper.number} has answers, but no student_id")
        else:
            self._mark(score, paper, row.cells, history)
        score.findings += [Finding(Kind.TYPED_FILES, text, about=text) for text in typed.doubts]
        if score.total is None:
            result.ungradable = "your paper has not been entered in full"
        else:
            score.findings = [each for each in score.findings if each.id not in history.settled]
        return score

    def _mark(self, score: Score, paper: Paper, cells: list[str], history: History) -> None:
        numbers = [read_number(cell) for cell in cells]
        marked: list[Marked] = []
        for question in paper.questions:
            marked += mark(question, numbers[len(marked) :][: len(question.answers)])
        parts = zip(self.exam.parts, paper.answers, cells, numbers, marked, strict=True)
        for label, answer, cell, number, each in parts:
            # A TA's points hold for as long as the cell says the same.
            written = MarkedAnswer(digest([paper.number, number or cell]), answer.part.points)
            given = history.points.get(label)
            by_hand = given.value if given and given.answer == written else None
            score.result.answers[label] = written
            if by_hand is not None:
                score.by_hand.add(label)
            if number or cell in NO_ANSWER:
                score.marks[label] = Mark(answer.part.points if each.earns_points else 0, by_hand)
                score.result.verdicts[label] = _verdict(label, cell, answer, each)
                is_unexplained = by_hand is None and each.state is State.WRONG
                if is_unexplained and (doubt := _doubt_about(cell, answer)):
                    _find(score, Kind.MISTYPED, f"{label} holds {cell}, {doubt}", label)
            else:
                score.marks[label] = Mark(None, by_hand)
                if by_hand is None:
                    _find(score, Kind.UNREAD_CELL, f"{label} holds {cell!r}, not a number", label)
        if None not in score.points.values():
            score.total = sum(points or 0 for points in score.points.values())
        if paper.student and paper.student != score.identity:
            text = f"Paper {paper.number} was printed for {paper.student.student_id}"
            _find(score, Kind.WHOSE_PAPER, text)
        if other := self._far_better_paper(numbers, marked):
            text = f"The answers fit paper {other.number} far better than paper {paper.number}"
            _find(score, Kind.OTHER_PAPER, text)
        elif _is_shifted(paper, numbers, marked):
            _find(score, Kind.MISTYPED, "Most wrong answers are right for a column beside theirs")

    def _far_better_paper(self, numbers: list[Number | None], marked: list[Marked]) -> Paper | None:
        """Among many papers, one fits a few answers by chance. This takes more than that."""
        typed = np.array([number.value if number else np.nan for number in numbers])
        fits = (np.abs(self.keys - typed) <= self.tolerances).sum(axis=1)
        lead = fits.max() - sum(each.earns_points for each in marked)
        is_far_better = lead >= max(3, np.isfinite(typed).sum() / 3)
        return self.exam.papers[fits.argmax()] if is_far_better else None


def _doubt_about(cell: str, answer: Answer) -> str:
    share = read_number(f"{cell}%")
    if share and not answer.value.is_integer() and share.meets(answer.value, answer):
        return "which is right with a % sign"
    if cell.isdecimal() and int(cell) in DATES and answer.value not in DATES:
        return "which may be a fraction that a spreadsheet took for a date"
    return ""


def _is_shifted(paper: Paper, numbers: list[Number | None], marked: list[Marked]) -> bool:
    """One cell that is skipped or typed twice moves all the later ones."""
    answers = dict(enumerate(paper.answers))
    wrong = {at: n for at, n in enumerate(numbers) if n and not marked[at].earns_points}
    for shift in (-1, 1):
        moved = ((n, answers[at + shift]) for at, n in wrong.items() if at + shift in answers)
        if sum(n.meets(answer.value, answer) for n, answer in moved) > max(2, len(wrong) / 2):
            return True
    return False


def _find(score: Score, kind: Kind, text: str, label: str = "") -> None:
    score.findings.append(Finding(kind, text, label, about=score.result.work))


def _verdict(label: str, cell: str, answer: Answer, marked: Marked) -> Verdict:
    differs = f"you wrote {cell}, and the answer is {number_text(answer.value)}"
    headline = {
        State.RIGHT: f"you wrote {cell}, which is right",
        State.FOLLOWS: f"{differs}. Yours follows from your earlier answers, so it has its points",
        State.SLIP_AGAIN: f"{differs}. You have paid for this slip already, so it has its points",
        State.BLANK: f"you gave no answer. It is {number_text(answer.value)}",
    }.get(marked.state, differs)
    return Verdict(
        label,
        "right" if marked.earns_points else "wrong",
        headline,
        groups={},
        advice=answer.part.explanations.get(marked.slip, ""),
        mistakes=[marked.slip] if marked.slip else [],
    )
