"""From a download, a sent file or `submitted/` to the fact that records its attempts."""

import contextlib
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

import tzlocal

from evalcourse.errors import CourseError
from evalcourse.staff.files import digest
from evalcourse.staff.grading.classwork import Classwork
from evalcourse.staff.grading.facts import AnyFact, Download, StoredAttempt, TimeZone
from evalcourse.staff.grading.folders import digests_of
from evalcourse.staff.grading.gradescope import is_another_export
from evalcourse.staff.grading.history import History, zone_in
from evalcourse.staff.grading.results import notebook_in
from evalcourse.staff.submissions.attempts import Attempt, own_attempt
from evalcourse.staff.submissions.files import File, Ungradable, folder_files
from evalcourse.staff.submissions.identity import Identity
from evalcourse.staff.submissions.reading import DOCUMENT
from evalcourse.staff.submissions.times import named_zone


def store_attempts(
    work: Classwork, attempts: list[Attempt], alone: bool = False, unzipped: bool = False
) -> list[StoredAttempt]:
    """Number each attempt: as before if it is known, or else as its student's next."""
    stored: dict[str, list[StoredAttempt]] = {}
    for attempt in attempts:
        student = attempt.identity.student_id
        history, own = work.store.histories[student], stored.setdefault(student, [])
        fields: dict[str, Any] = vars(attempt) | {"files": work.store.keep(student, attempt.files)}
        new = StoredAttempt(**fields)
        new.alone, new.unzipped = alone and new.by_hand, unzipped
        if new.alone:
            _add_to_current(new, history)
        if not (number := _number_if_known(new, history)):
            number = 1 + max((a.number for a in history.seen + history.undone + own), default=0)
            _place_beside_first(work, new, history)
        new.number = number
        own.append(new)
    return [attempt for own in stored.values() for attempt in own]


def download_if_new(
    work: Classwork, name: str, attempts: list[StoredAttempt], outside: bool = False
) -> Iterator[AnyFact]:
    """The same download again is no new fact."""

    def is_seen(new: StoredAttempt) -> bool:
        history = work.store.histories[new.student]
        seen = [(each.number, each.order, each.late) for each in history.seen]
        if (new.number, new.order, new.late) not in seen:
            return False
        return history.attempts[new.number].identity.lms_id == new.identity.lms_id

    if not all(map(is_seen, attempts)) or is_another_export(attempts, work.store.facts):
        if any(attempt.time and not attempt.time.tzinfo for attempt in attempts):
            yield from zone_if_none(work.store.facts)
        yield Download(name, attempts, outside=outside)


def zone_if_none(recorded: list[AnyFact]) -> Iterator[TimeZone]:
    """This computer's zone is stored when first needed, so that another gives the same scores."""
    if not zone_in(recorded):
        yield TimeZone(local_zone())


def local_zone() -> str:
    with contextlib.suppress(Exception):  # it reads the system's settings, which may be anything
        tzlocal.reload_localzone()
        if name := tzlocal.get_localzone_name():
            named_zone(name)
            return name
    raise CourseError(
        "This computer's time zone has no name. Give the LMS's, as in "
        "`evalcourse grade ASSIGNMENT --timezone Europe/Paris`."
    )


def exchange_zone(work: Classwork) -> tzinfo | None:
    return named_zone(work.course.config.Exchange.get("timezone")) or zone_in(work.store.facts)


def collected(work: Classwork) -> Iterator[AnyFact]:
    """A folder in `submitted/` may be new work, a TA's edit, or just our copy of an attempt."""
    attempts, zone = [], exchange_zone(work)
    for student in work.folders.collected_students():
        files = folder_files(work.folders.of("submitted", student))
        # nbgrader knows a student by their folder's name as it is.
        identity = Identity(student, student, "nbgrader", student)
        attempt = own_attempt(identity, [f for f in files if not f.name.endswith(".part")], zone)
        if _is_news(attempt, work.store.histories[student], work):
            attempts.append(attempt)
    stored = store_attempts(work, attempts, alone=True)
    yield from download_if_new(work, "submitted/", stored, outside=True)


def _is_news(attempt: Attempt, history: History, work: Classwork) -> bool:
    if not (every := history.seen + history.undone):
        return True
    collected = [each for each in every if each.identity.system == "nbgrader"]
    known = work.folders.copied(attempt.identity.student_id) | {"", *(a.stamp for a in every)}
    if attempt.stamp not in known:
        return True
    for each in [*collected[-1:], *(a for a in collected if a.stamp and a.stamp == attempt.stamp)]:
        known |= {file.digest for file in each.files}
    if all(_is_among(file, known) for file in attempt.files):
        return False
    attempt.time, attempt.stamp, attempt.by_hand = None, "", True  # a TA edited it
    return True


def _is_among(file: File, known: set[str]) -> bool:
    try:
        return digest(data := file.read()) in known or not known.isdisjoint(digests_of(data))
    except Ungradable:
        return True


def _number_if_known(new: StoredAttempt, history: History) -> int:
    """The same bytes are a new attempt if other work came between."""
    same = [each for each in history.seen if each.id == new.id]
    if new.alone:
        same = [each for each in history.ranked[:1] if each.id == new.id]
    elif new.by_hand:
        from_class = [each for each in history.seen if each.by_hand and not each.alone]
        same = [each for each in from_class[-1:] if each.id == new.id]
    elif same:
        nearest = min(same, key=lambda each: abs(each.order - new.order))
        low, high = sorted([nearest.order, new.order])
        is_apart = any(low < each.order < high for each in history.seen if each.id != new.id)
        same = [] if is_apart else [nearest]
    return same[0].number if same else 0


def _add_to_current(sent: StoredAttempt, history: History) -> None:
    """A sent document joins the work that counts, and a sent notebook keeps such documents."""
    if history.live:
        current, names = history.ranked[0], {file.name for file in sent.files}
        others = [file for file in current.files if file.name not in names]
        if all(DOCUMENT.search(name) for name in names):
            sent.files += others
        elif current.alone and sent.identity.system != "nbgrader":
            sent.files += [file for file in others if DOCUMENT.search(file.name)]


def _place_beside_first(work: Classwork, new: StoredAttempt, history: History) -> None:
    """Where only a student's graded notebook was kept, their attempts are known by notebook."""
    first = history.attempts.get(1)
    if not (first and first.follows) or new.identity.system == "nbgrader":
        return
    notebook = ""
    with contextlib.suppress(Ungradable):
        notebook = digest(notebook_in(work.store.files(new), work.assignment).data)
    if notebook != first.follows[-1]:
        new.replaced = notebook in first.follows
    elif first.time and not new.by_hand:
        new.time = first.time
