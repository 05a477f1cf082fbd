"""The facts that `evalcourse grade` adds for a download, a sent file or a file of times."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.grading import refusals
from evalcourse.staff.grading.arrivals import (
    download_if_new,
    exchange_zone,
    store_attempts,
    zone_if_none,
)
from evalcourse.staff.grading.classwork import Classwork, command_line
from evalcourse.staff.grading.facts import AnyFact, Choice, StoredAttempt, Times, in_force
from evalcourse.staff.grading.history import as_in_lms, zone_in
from evalcourse.staff.grading.store import Store
from evalcourse.staff.grading.table import Table
from evalcourse.staff.lms.roster import on_roster, read_given
from evalcourse.staff.lms.times import read_times
from evalcourse.staff.submissions.attempts import Attempt, open_download
from evalcourse.staff.submissions.identity import Identity, safe_id


@contextlib.contextmanager
def take_in(
    work: Classwork, path: Path, students: Sequence[str], force: bool, reason: str
) -> Iterator[tuple[list[StoredAttempt], list[str]]]:
    """Add the attempts of `students`, or of all, and yield them with notices.

    Their files can be saved until the block ends.
    """
    store, name = work.store, work.assignment.name
    owner = students[0] if len(students) == 1 else ""
    with open_download(path, assignment=name, zone=exchange_zone(work), owner=owner) as download:
        if not (attempts := download.attempts):
            raise CourseError(
                f"No submission was found in {path}. It should be an LMS's download, or hold a "
                "<student>.ipynb file or a <student> folder for each student."
            )
        is_sent = len(attempts) == 1 and attempts[0].by_hand and bool(owner or path.is_file())
        if is_sent:
            _find_owner(work, attempts[0], owner, force)
        elif not force:
            refusals.refuse_strangers(attempts, store, path)
        refusals.refuse_unknown(students, [a.identity.student_id for a in attempts], f"in {path}")
        refusals.refuse_other_work(
            attempts, work.assignment, [] if students else store.students, path
        )
        attempts = [a for a in attempts if not students or a.identity.student_id in students]
        stored = store_attempts(work, attempts, alone=is_sent, unzipped=path.is_dir())
        store.add(download_if_new(work, path.name, stored), reason)
        if force and students:
            store.add(_choices(store, stored), reason)
        yield stored, download.notices


def _find_owner(work: Classwork, sent: Attempt, owner: str, force: bool) -> None:
    """A lone file whose name is no student's id is `owner`'s."""
    store, student = work.store, sent.identity.student_id
    known = [*store.students, *work.book.known_students()]
    if owner and student not in store.students:
        sent.identity = Identity(safe_id(owner), owner, "folder", owner)
    elif store.students and student not in known and not refusals.is_like(student, known):
        identity = as_in_lms(sent.identity)
        if not (force or (store.roster and on_roster(store.roster, [identity], store.groups)[0])):
            raise CourseError(
                f"Whose is this file? No student has the id {student}. Run this again with "
                "--student ID, giving their id from grades.csv or a new one."
            )
    if not force:
        refusals.refuse_mistyped(sent.identity.student_id, known, store)


def _choices(store: Store, given: list[StoredAttempt]) -> Iterator[AnyFact]:
    for student in dict.fromkeys(attempt.student for attempt in given):
        history = store.histories[student]
        best = history.latest_first([each for each in given if each.student == student])[0]
        if best.number not in [each.number for each in history.ranked[:1]]:
            yield Choice(student, best.number)


def notices_on_times(store: Store, attempts: list[StoredAttempt]) -> list[str]:
    system = attempts[0].identity.system.title()
    if any(attempt.time and not attempt.time.tzinfo for attempt in attempts):
        return [f"{system}'s times name no zone. They were taken to be in {zone_in(store.facts)}."]
    if system in ("Canvas", "Moodle") and not any(isinstance(f, Times) for f in store.facts):
        return [f"{system}'s download holds no times. To apply due dates here, give --times."]
    return []


def passed_over(attempts: list[StoredAttempt], table: Table, store: Store) -> Iterator[str]:
    """A line for each student none of whose attempts in this download was looked at."""
    tried = {score.student: score.result.tried for score in table.scores}
    given: dict[str, list[int]] = {}
    for attempt in attempts:
        given.setdefault(attempt.student, []).append(attempt.number)
    for student, numbers in given.items():
        if not set(numbers).intersection(tried.get(student, [])):
            is_removed = numbers[-1] in store.histories[student].removed
            what = "this attempt was removed" if is_removed else "kept the later submission"
            command = command_line(table.name, "attempts", student, "--choose", str(numbers[-1]))
            yield f"{student}: {what}. To grade this one all the same: {command}"


def take_times(store: Store, path: Path, reason: str) -> list[str]:
    """Give each student's latest attempt the time in the file. Return notices."""
    identities = [store.histories[student].identity for student in store.students]
    found, notices = read_times(read_given(path), identities)
    times = {}
    for student, time in found.items():
        history = store.histories[student]
        from_lms = history.latest_first([each for each in history.live if not each.by_hand])
        times[student] = ((from_lms or history.ranked)[0].number, time)
    if not times:
        raise CourseError(f"{path} gives a time for nobody who has handed in. Is it this class's?")
    earlier = [fact.times for fact in in_force(store.facts) if isinstance(fact, Times)]
    if earlier[-1:] != [times]:
        if any(not time.tzinfo for time in found.values()):
            store.add(zone_if_none(store.facts))
            notices.append(f"{path.name} names no zone. It was read in {zone_in(store.facts)}.")
        store.add([Times(path.name, times)], reason)
    return notices
