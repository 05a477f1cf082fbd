"""The table of scores that deriving gives, and from which all that people see is written."""

from dataclasses import dataclass, field
from datetime import datetime

from msgspec import Struct

from evalcourse.checks.judge import Verdict
from evalcourse.staff.findings import Finding, Kind
from evalcourse.staff.grading.facts import Mark, MarkedAnswer
from evalcourse.staff.marking.edits import SheetMark
from evalcourse.staff.submissions.identity import Identity

STATUSES = ("ungradable", "needs_review", "repaired", "graded")  # the most urgent first


class Result(Struct, omit_defaults=True):
    """What came of running an attempt."""

    attempt: int
    notebook: str = ""  # the file in it that a TA chose, if any
    tried: list[int] = []  # the attempts that were read, in the order in which they count
    work: str = ""  # a digest of the notebook, or of the attempt if it has none
    points: dict[str, float | None] = {}  # by question. None waits for a TA
    withheld: dict[str, float] = {}  # what the run gave an exercise that it could not do justice
    answers: dict[str, MarkedAnswer] = {}
    blank: list[str] = []  # the answer cells that are as they were released
    ungradable: str = ""  # the cause
    verdicts: dict[str, Verdict] = {}
    documents: dict[str, str] = {}  # file names, and where each is kept
    findings: list[Finding] = []
    repairs: list[str] = []
    notes: list[str] = []  # students see these, and the repairs
    notes_on_files: list[str] = []
    time_limit: float = 0
    # Digests, which say whether the result still stands:
    rules: str = ""  # of all in the assignment that decides points
    grader: str = ""  # of evalcourse, Python and NumPy
    inputs: str = ""  # of those, the whole source and the attempts
    shown: str = ""  # of the notebook that was written for Formgrader

    @property
    def kept_documents(self) -> list[str]:
        """As they are named in the store. They are part of a written answer's id."""
        return sorted(filter(None, self.documents.values()))

    def why_withheld(self, question: str) -> list[Finding]:
        """To settle this finding is to say that the fault is the student's."""
        about = (each for each in self.findings if each.question == question)
        return [each for each in about if each.kind == Kind.COMPUTER and question in self.withheld]


@dataclass(slots=True)
class Score:
    """One student's row of the table."""

    identity: Identity
    name: str
    result: Result
    marks: dict[str, Mark] = field(default_factory=dict)  # by exercise, then by written question
    total: float | None = None
    findings: list[Finding] = field(default_factory=list)  # those not settled
    remarks: list[str] = field(default_factory=list)  # what a TA need not act on
    by_hand: set[str] = field(default_factory=set)  # the questions whose points a TA typed
    sheets: dict[str, SheetMark] = field(default_factory=dict)  # whether they count or not
    sheet_answers: dict[str, MarkedAnswer] = field(default_factory=dict)  # what those are for
    time: datetime | None = None
    extension: float = 0  # seconds, as the next
    lateness: float = 0
    penalty: float = 0
    late_without_time: bool = False

    @property
    def student(self) -> str:
        return self.identity.student_id

    @property
    def label(self) -> str:
        return self.student if self.name == self.student else f"{self.name} ({self.student})"

    @property
    def points(self) -> dict[str, float | None]:
        return {question: mark.points for question, mark in self.marks.items()}

    @property
    def status(self) -> str:
        applies = (self.total is None, self.findings, self.result.repairs, True)
        return next(status for status, holds in zip(STATUSES, applies, strict=True) if holds)

    @property
    def unmarked(self) -> list[str]:
        return [q for q, points in self.points.items() if points is None and self.total is not None]

    @property
    def is_final(self) -> bool:
        return self.total is not None and not self.findings and not self.unmarked

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys([*(finding.text for finding in self.findings), *self.remarks]))

    @property
    def sheet_marks(self) -> dict[str, SheetMark]:
        """The sheets' marks that count."""
        given = {q: mark for q, mark in self.sheets.items() if mark.score is not None}
        return {q: mark for q, mark in given.items() if mark.score == self.marks[q].manual}


@dataclass
class Table:
    name: str
    maxima: dict[str, float]  # by question
    scores: list[Score]
    due: datetime | None = None
    absent: list[str] = field(default_factory=list)  # on the roster, with nothing handed in
    notices: list[str] = field(default_factory=list)
    unused_extensions: list[str] = field(default_factory=list)  # the ids that they were given to

    @property
    def maximum(self) -> float:
        return sum(self.maxima.values())


def shown(points: float | None) -> str:
    return "none" if points is None else f"{round(points, 2):g}"
