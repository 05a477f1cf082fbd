"""The file of scores to upload to the LMS, and the zip of feedback that goes with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.course import Course
from evalcourse.staff.files import write_atomically
from evalcourse.staff.grading.store import Store
from evalcourse.staff.grading.table import Score, Table
from evalcourse.staff.lms import gradebook
from evalcourse.staff.lms.feedback import pack_feedback
from evalcourse.staff.lms.gradebook import Filled, fill_gradebook
from evalcourse.staff.pending import PUBLISHED
from evalcourse.staff.submissions.identity import Identity

TABLES = (".csv", ".tsv", ".txt", ".xls")  # Blackboard calls its text file .xls
STEPS = ("source", "release", "submitted", "autograded", "feedback")
FOLDERS = ("lectures", "problems", "results", "exams", "exchange", "gradescope", PUBLISHED)


@dataclass(frozen=True)
class Export:
    course: Course
    name: str
    store: Store  # whose roster is the LMS's gradebook
    output: Path
    column: str | None

    def refuse_output(self, given: Sequence[Path]) -> None:
        """Scores must replace none of the course's files, nor go where students get files from."""
        root, output = self.course.root, self.output.resolve()
        folders = [*map(self.course.path, STEPS), *(root / name for name in FOLDERS)]
        if output.exists() and any(map(output.samefile, given)):
            raise CourseError("Give --output another name, so that the file you gave is kept.")
        if any(output.is_relative_to(folder.resolve()) for folder in folders):
            raise CourseError(
                f"{self.output} is among the course's own files. Give --output a place outside "
                "them, such as filled.csv."
            )
        if output.is_dir() or (output.exists() and output.suffix.lower() not in TABLES):
            raise CourseError(
                f"{self.output} exists, and is no table of scores. Give --output a name such as "
                "filled.csv."
            )

    def refuse_gradebook(self, identities: Sequence[Identity], path: Path) -> None:
        """Try the file before anything is recorded, and remember the column that it gives."""
        trial = self._fill([gradebook.Score(identity, 1, 1) for identity in identities])
        if not trial.written:
            reasons = [(e.identity.name, e.reason.partition(" (their")[0]) for e in trial.unmatched]
            why = "".join(f"\n  {name}: {reason}" for name, reason in reasons[:5])
            raise CourseError(f"No score could be placed in {path}. Is it this class's?{why}")
        self.store.settings.column = trial.column

    def write(self, table: Table, provisional: bool) -> dict[str, list[str]]:
        """Return what to tell the TA, by heading."""
        going = {s.student: s for s in table.scores if s.is_final or provisional}
        filled = self._fill(
            [
                gradebook.Score(s.identity, s.total if s.student in going else None, table.maximum)
                for s in table.scores
            ]
        )
        write_atomically(self.output, filled.data)
        scale = (
            f", scaled from {table.maximum:g} to {filled.maximum:g}" if filled.scale != 1 else ""
        )
        count = f"{len(filled.written)} score{'' if len(filled.written) == 1 else 's'}"
        headline = f"Wrote {count} to {self.output}, in {filled.column!r}{scale}."
        told = {headline: [], **_lists(table, filled, provisional)}
        return told | self._pack(list(going.values()), filled)

    def _fill(self, scores: list[gradebook.Score]) -> Filled:
        return fill_gradebook(
            self.store.roster or b"",
            scores,
            assignment=self.name,
            column=self.column,
            earlier_column=self.store.settings.column,
            groups=self.store.groups,
        )

    def _pack(self, scores: list[Score], filled: Filled) -> dict[str, list[str]]:
        """Write the zip of feedback, and a copy for each member of a group whom it cannot reach."""
        results, by_hand = self.store.results, []
        pages = {s.identity: self.course.feedback_page(self.name, s.student) for s in scores}
        (results / "feedback.zip").unlink(missing_ok=True)  # it may hold pages that no longer stand
        for owner, member in filled.members:
            if member.label:
                pages[member] = pages[owner]
            else:
                copy = results / "for-members" / f"{member.student_id}.html"
                write_atomically(copy, pages[owner].read_bytes())
                by_hand.append(f"{member.name or member.student_id}: {copy}")
        told: dict[str, list[str]] = {}
        if pages:
            told[pack_feedback(list(pages.items()), results / "feedback.zip").message] = []
        return told | ({"Send these members of groups their pages:": by_hand} if by_hand else {})


def _lists(table: Table, filled: Filled, provisional: bool) -> dict[str, list[str]]:
    labels = {score.identity: score.label for score in table.scores}
    scored = [score for score in table.scores if score.total is not None]
    fate = "Written, but not final" if provisional else "Left out"
    lists = {
        "Not handed in:": filled.no_submission,
        "Not handed in, but with a score in the LMS, which this upload leaves:": filled.stale,
        f"{fate}, and waiting for a mark (evalcourse mark {table.name}):": [
            f"{score.label}: {', '.join(score.unmarked)}" for score in scored if score.unmarked
        ],
        f"{fate}, and waiting for you to review (the report says how):": [
            f"{score.label}: {score.notes[0]}" for score in scored if score.findings
        ],
        "Left out, with no score (the report says what to do):": [
            f"{score.label}: {score.notes[0]}" for score in table.scores if score.total is None
        ],
        "Not placed in the file. If they belong in this gradebook, enter them by hand:": [
            f"{labels[e.identity]}: {e.reason}" for e in filled.unmatched if not e.is_closed
        ],
        "Left out, as the LMS takes no score for them:": [
            f"{labels[e.identity]}: {e.reason}" for e in filled.unmatched if e.is_closed
        ],
        "Late according to the LMS, which gave no time, so with no penalty:": [
            score.label for score in table.scores if score.late_without_time
        ],
        "With a late penalty:": [f"{s.label}: {s.penalty:g} off" for s in scored if s.penalty],
        "Extensions for ids that have handed in nothing:": table.unused_extensions,
        "Scores that replace an earlier one:": [
            f"{each.row}: {each.earlier} is now {each.value}" for each in filled.replaced
        ],
        "Written, but look at these rows first:": filled.to_check,
    }
    listed = {heading: lines for heading, lines in lists.items() if lines}
    if table.due and (untimed := sum(not score.time for score in scored)):
        remedy = f"To give times: evalcourse grade {table.name} --times FILE"
        listed[f"Scores with no time, and so no late penalty: {untimed}. {remedy}"] = []
    return listed | {notice: [] for notice in filled.notices}
