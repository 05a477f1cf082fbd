"""Each grading command as its list of steps.

All go one way. They notice what was done outside evalcourse, and add facts of their own. Until
then they may refuse, and leave no trace. Then they record, derive, log and show. A command that
only looks takes none of those four steps.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.commands.telling import (
    progress_bar,
    tell,
    tell_changes,
    tell_class,
    tell_list,
)
from evalcourse.staff.course import Course
from evalcourse.staff.exams.exam import is_exam, open_exam
from evalcourse.staff.exams.examwork import Examwork
from evalcourse.staff.exams.sheet import ANSWERS
from evalcourse.staff.grading import decisions, downloads, sheets
from evalcourse.staff.grading.classwork import Classwork, command_line
from evalcourse.staff.grading.deriving import Running, derive, table_so_far
from evalcourse.staff.grading.facts import AboutStudent, Settlement, StoredAttempt, TimeZone
from evalcourse.staff.grading.folders import Folders
from evalcourse.staff.grading.gradebook import Book
from evalcourse.staff.grading.history import zone_in
from evalcourse.staff.grading.log import Change
from evalcourse.staff.grading.migration import migrate
from evalcourse.staff.grading.outside import gradebook_edits, notice_outside
from evalcourse.staff.grading.refusals import outside_submitted, refuse_unknown
from evalcourse.staff.grading.rubrics import changed_rubrics
from evalcourse.staff.grading.store import Store
from evalcourse.staff.grading.table import Score, Table
from evalcourse.staff.lms.roster import ROSTER, checked_lists, read_given
from evalcourse.staff.reports.export import Export
from evalcourse.staff.reports.outline import outline_of
from evalcourse.staff.reports.student import describe
from evalcourse.staff.reports.views import show
from evalcourse.staff.scoring.sandbox import Limits, not_prevented
from evalcourse.staff.submissions.identity import Identity
from evalcourse.staff.submissions.times import named_zone


@dataclass(frozen=True)
class Outcome:
    table: Table
    changes: list[Change]
    ran: int


@contextlib.contextmanager
def to_look_at(course: Course, name: str) -> Iterator[Classwork]:
    if is_exam(course, name):
        raise CourseError(f"{name} is an exam. Its report lists the scores and the findings.")
    assignment = course.assignment(name)
    with course.locked(), course.gradebook() as gradebook:
        book, store = Book(gradebook, assignment, course), Store(course.results(name))
        work = Classwork(course, assignment, book, store, Folders(course, name, store))
        migrate(work)
        yield work


@contextlib.contextmanager
def to_change(course: Course, name: str) -> Iterator[Classwork]:
    with to_look_at(course, name) as work:
        notice_outside(work)
        yield work


@contextlib.contextmanager
def exam_to_look_at(course: Course, name: str) -> Iterator[Examwork]:
    with course.locked():
        yield Examwork(course, open_exam(course, name), Store(course.results(name)))


@contextlib.contextmanager
def either_to_change(course: Course, name: str) -> Iterator[Classwork | Examwork]:
    if is_exam(course, name):
        with exam_to_look_at(course, name) as exam:
            exam.notice_edits()
            yield exam
    else:
        with to_change(course, name) as work:
            yield work


def update(work: Classwork | Examwork, running: Running | None = None) -> Outcome:
    store = work.store
    store.save()  # record
    if isinstance(work, Examwork):
        table, ran = work.table(), len(work.rows)
        changes = store.log.add(table, store.facts, lambda student, points, lateness: 0)
        outline, pages_of = work.outline(), work.feedback_pages
    else:
        with progress_bar() as on_progress:
            table, ran = derive(work, running or Running(), on_progress)
        changes = store.log.add(table, store.facts, work.book.penalty)
        outline, pages_of = outline_of(work.assignment), work.folders.feedback_pages
    store.save()
    show(outline, table, store, pages_of)
    return Outcome(table, changes, ran)


def _grade_exam(
    course: Course, name: str, answers: Path | None, roster: Path | None, reason: str
) -> Outcome:
    with exam_to_look_at(course, name) as work:
        work.store.lists |= checked_lists(roster, None)
        if answers or not work.store.facts:
            work.take_in(answers or work.exam.folder / ANSWERS, reason)
        else:
            work.notice_edits()
        outcome = update(work)
    tell_class(course, outcome.table, outcome.ran, outcome.changes)
    return outcome


def grade(
    course: Course,
    name: str,
    download: Path | None = None,
    *,
    jobs: int | None = None,
    students: Sequence[str] = (),
    limits: Limits | None = None,
    timezone: str | None = None,
    force: bool = False,
    roster: Path | None = None,
    groups: Path | None = None,
    times: Path | None = None,
    reason: str = "",
) -> Outcome:
    if is_exam(course, name):
        if students or limits or timezone or groups or times:
            raise CourseError(f"{name} is an exam. Give its whole file of answers, and no option.")
        return _grade_exam(course, name, download, roster, reason)
    download = outside_submitted(course, download)
    with to_change(course, name) as work, contextlib.ExitStack() as open_files:
        store, settings = work.store, work.store.settings
        store.lists |= checked_lists(roster, groups)
        if timezone and str(named_zone(timezone)) != str(zone_in(store.facts)):
            store.add([TimeZone(timezone)], reason)
        given: list[StoredAttempt] = []
        notices: list[str] = []
        if download:
            taking = downloads.take_in(work, download, students, force, reason)
            given, notices = open_files.enter_context(taking)
        if times:
            notices += downloads.take_times(store, times, reason)
        notices += downloads.notices_on_times(store, given) if given else []
        _refuse_nothing_handed_in(work)
        refuse_unknown(
            students, [s for s, own in store.histories.items() if own.seen], f"for {name}"
        )
        settings.time_limit = limits.seconds if limits else settings.time_limit
        settings.notices = notices + [
            f"Not enforced here: nothing stops student code {what}." for what in not_prevented()
        ]
        again = (students or store.students) if force else []
        outcome = update(work, Running(jobs, limits, again, retry=True, download=download))
    outcome.table.notices += downloads.passed_over(given, outcome.table, store)
    tell_class(course, outcome.table, outcome.ran, outcome.changes)
    return outcome


def mark(course: Course, name: str, files: list[Path], markers: int | None, names: bool) -> None:
    with to_change(course, name) as work:
        if not (written := work.assignment.written_cells):
            raise CourseError(f"{name} has no written question to mark.")
        _refuse_nothing_handed_in(work)
        work.store.add(changed_rubrics(work.assignment, work.store.facts))
        taken = sheets.marks_in(work, files)
        work.store.add(fact for fact in taken if fact.marks or fact.items)
        outcome = update(work)
        scores = outcome.table.scores
        tell([] if files else sheets.write_sheets(work, scores, markers, names))
        old = list(sheets.newer_files(work, files))
    for path, fact in zip(files, taken, strict=True):
        count = sum(edit.is_mark for edit in fact.marks)
        tell([f"{path}: {count} new mark{'' if count == 1 else 's'}"])
    tell(old)
    tell_changes(outcome.changes)
    if doubts := [
        f"{s.label}: {f.text}" for s in scores for f in s.findings if f.question in written
    ]:
        print("To review. The report says what to do:")
        tell_list(doubts)
    if files:
        print(f"Students still to mark: {sum(bool(score.unmarked) for score in scores)}.")
        print(course.results(name) / "report.html")


def list_attempts(course: Course, name: str, student: str) -> None:
    with to_look_at(course, name) as work:
        work.store.add(gradebook_edits(work, work.book.entries([student])))  # and never saved
        tell(describe(work, student))


def change_attempts(
    course: Course, name: str, student: str, choose: str | None, remove: str | None, reason: str
) -> None:
    with to_change(course, name) as work:
        if remove:
            work.store.add([decisions.removal(work, student, remove)], reason)
        if choose:
            work.store.add([decisions.choice(work, student, choose)], reason)
        outcome = update(work)
    tell_class(course, outcome.table, outcome.ran, outcome.changes)


def settle(course: Course, name: str, student: str, which: str, reason: str) -> None:
    with either_to_change(course, name) as work:
        findings = decisions.open_findings(name, student, _score_of(work, student), which)
        work.store.add([Settlement(student, which)], reason)
        outcome = update(work)
    tell(f"Settled: {finding.text}" for finding in findings)
    tell_changes(outcome.changes)


def adjust(
    course: Course,
    name: str,
    student: str,
    extension: str | None,
    points: list[str],
    reason: str,
    force: bool,
) -> None:
    with either_to_change(course, name) as work:
        maxima = (work.exam if isinstance(work, Examwork) else work.assignment).maxima
        score = _score_of(work, student) if points else None
        facts: list = [decisions.points(name, maxima, score, student, text) for text in points]
        if extension:
            if isinstance(work, Examwork):
                raise CourseError(f"{name} is an exam, which has no due date to extend.")
            facts.append(decisions.extension(work, student, extension, force))
        work.store.add(facts, reason)
        outcome = update(work)
    tell(f"{student}: {fact}" for fact in facts)
    tell_changes(outcome.changes)


def list_undoable(course: Course, name: str) -> None:
    with (exam_to_look_at if is_exam(course, name) else to_look_at)(course, name) as work:
        facts = decisions.undoable(work.store.facts)
    for fact in facts:
        who = f" ({fact.student})" if isinstance(fact, AboutStudent) else ""
        tell([f"{fact.when:%Y-%m-%d %H:%M} UTC  {fact}{who}"])
    print(f"To take one back: {command_line(name, 'undo', 'NUMBER')}" if facts else "Nothing yet.")


def undo(course: Course, name: str, number: int, reason: str) -> None:
    with either_to_change(course, name) as work:
        work.store.add([decisions.undoing(name, work.store.facts, number)], reason)
        outcome = update(work)
    tell([f"Undone: {work.store.facts[number - 1]}"])
    tell_class(course, outcome.table, outcome.ran, outcome.changes)


def similar(course: Course, name: str, earlier: Sequence[Course]) -> None:
    from evalcourse.staff.reports.similar import write_similar  # scikit-learn is slow to import

    with to_look_at(course, name) as work:
        page, pairs = write_similar(course, work.assignment, table_so_far(work), earlier)
    print(f"Pairs to look at: {pairs}. Alike work can be honest, so read it yourself.\n{page}")


def export(
    course: Course,
    name: str,
    gradebook: Path,
    output: Path,
    column: str | None,
    groups: Path | None,
    provisional: bool,
) -> None:
    with either_to_change(course, name) as work:
        store = work.store
        store.lists |= checked_lists(None, groups) | {ROSTER: read_given(gradebook)}
        upload = Export(course, name, store, output, column)
        upload.refuse_output([gradebook, *filter(None, [groups])])
        upload.refuse_gradebook(_handed_in(work), gradebook)
        outcome = update(work)
        told = upload.write(outcome.table, provisional)
    tell_changes(outcome.changes)
    for heading, lines in told.items():
        tell([heading])
        tell_list(lines, most=None)


def _score_of(work: Classwork | Examwork, student: str) -> Score | None:
    if isinstance(work, Examwork):
        return work.score_of(student)
    return decisions.score_of(work, student)


def _handed_in(work: Classwork | Examwork) -> list[Identity]:
    if not isinstance(work, Examwork):
        _refuse_nothing_handed_in(work)
        return [work.store.histories[student].identity for student in work.store.students]
    if not work.rows:
        grade = command_line(work.exam.name, "grade", "FILE")
        raise CourseError(f"No answers are taken in for {work.exam.name}. First run: {grade}")
    return list(work.rows)


def _refuse_nothing_handed_in(work: Classwork) -> None:
    if not any(history.seen or history.undone for history in work.store.histories.values()):
        name = work.assignment.name
        raise CourseError(
            f"Nothing is handed in for {name}. Give `evalcourse grade {name}` a zip or folder of "
            f"submissions, or run `nbgrader collect {name}` first."
        )
