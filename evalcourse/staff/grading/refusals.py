"""Refuse a download or a student's id that is probably not what the TA meant."""

import difflib
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.assignment.source import Assignment
from evalcourse.staff.course import Course
from evalcourse.staff.grading.history import as_in_lms
from evalcourse.staff.grading.results import notebook_in
from evalcourse.staff.grading.store import Store
from evalcourse.staff.lms.roster import on_roster
from evalcourse.staff.submissions.attempts import Attempt
from evalcourse.staff.submissions.identity import Identity
from evalcourse.staff.submissions.reading import OtherAssignment

FEWEST_FOR_A_CLASS = 3


def outside_submitted(course: Course, download: Path | None) -> Path | None:
    """`submitted/` is always taken in, so naming it adds nothing."""
    collected, path = course.path("submitted").resolve(), download and download.resolve()
    if path and collected in path.parents:
        raise CourseError(f"{path} is one student's. Name no folder, and use --student ID.")
    made = [course.path(step).resolve() for step in ("autograded", "feedback", "release", "source")]
    if path and any(path.is_relative_to(folder) for folder in made):
        raise CourseError(f"{path} is the course's own. Name what the students handed in.")
    return None if path == collected else path


def refuse_other_work(
    attempts: list[Attempt], assignment: Assignment, known: Sequence[str], path: Path
) -> None:
    """`known` are the students who would lose a score, if this held no notebook at all."""
    name = assignment.name
    votes: Counter[str] = Counter()
    for attempt in attempts:
        try:
            notebook_in(attempt.files, assignment)
            votes[name] += 1
        except OtherAssignment as error:
            votes[error.assignment] += 1
        except Exception:  # grading will name the cause, for this student alone
            continue
        if votes[name] >= len(attempts) / 2:
            break
    if votes and votes[other := max(votes, key=votes.__getitem__)] > votes[name]:
        raise CourseError(
            f"{path} holds work for {other!r}, not for {name}, so nothing was changed. "
            "Check the assignment's name and the download."
        )
    students = {attempt.identity.student_id for attempt in attempts}
    if not votes and len(students.intersection(known)) >= FEWEST_FOR_A_CLASS:
        raise CourseError(
            f"{path} holds no notebook for {name}, so nothing was changed. Is it the right "
            "download? To take in one student's files all the same, use --student ID."
        )


def refuse_strangers(attempts: list[Attempt], store: Store, path: Path) -> None:
    identities = [as_in_lms(attempt.identity) for attempt in attempts]
    if not store.roster or {who.student_id for who in identities} & {*store.students}:
        return
    if not any(on_roster(store.roster, identities, store.groups)):
        raise CourseError(
            f"Nobody in {path} is on the roster, so nothing was changed. Is it another class's? "
            "If the roster is old, or has other ids, give the LMS's gradebook with --roster. "
            "To take them in all the same, add --force."
        )


def refuse_mistyped(student: str, known: Sequence[str], store: Store) -> None:
    """An id that nothing in the course knows is new, unless it looks like a slip."""
    if student in known:
        return
    if store.roster:
        identity = as_in_lms(Identity(student, student, "folder", student))
        if on_roster(store.roster, [identity], store.groups) == [True]:
            return
    # A class's addresses share what follows the @.
    by_letters = {each.casefold().partition("@")[0]: each for each in known}
    near = difflib.get_close_matches(student.casefold().partition("@")[0], by_letters, 1, 0.8)
    if store.roster or (near and not is_like(student, known)):
        where = "is not on the roster" if store.roster else "has handed in nothing in this course"
        guess = f" Did you mean {by_letters[near[0]]}?" if near else ""
        raise CourseError(
            f"{student} {where}, so nothing was changed.{guess} For a new student, add --force."
        )


def is_like(student: str, known: Sequence[str]) -> bool:
    """Whether the id differs from a known one in its digits alone."""
    return re.sub(r"\d", "0", student) in {re.sub(r"\d", "0", each) for each in known}


def refuse_unknown(students: Sequence[str], known: Sequence[str], where: str) -> None:
    if unknown := sorted(set(students) - set(known)):
        near = difflib.get_close_matches(unknown[0], known, 1, 0)
        example = f", such as {near[0]}" if near else ""
        raise CourseError(
            f"There is no submission from {', '.join(unknown)} {where}. "
            f"Use the ids in grades.csv{example}."
        )
