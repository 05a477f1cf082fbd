"""Bring the gradebook and nbgrader's folders in line with the facts. Only this writes scores."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from evalcourse.staff.findings import Kind
from evalcourse.staff.grading.classwork import Classwork
from evalcourse.staff.grading.extensions import meant_for_another, unused_extensions
from evalcourse.staff.grading.facts import Times, in_force
from evalcourse.staff.grading.gradebook import Derived, Entry
from evalcourse.staff.grading.gradescope import changes_in_gradescope
from evalcourse.staff.grading.outside import gradebook_edits
from evalcourse.staff.grading.results import Graded, Grader
from evalcourse.staff.grading.roster import compare_with_roster
from evalcourse.staff.grading.rubrics import Sheets
from evalcourse.staff.grading.running import run_all
from evalcourse.staff.grading.scores import Scoring
from evalcourse.staff.grading.table import Result, Score, Table
from evalcourse.staff.scoring.sandbox import Limits


@dataclass
class Running:
    """How to run what is pending."""

    jobs: int | None = None
    limits: Limits | None = None
    again: Collection[str] = ()  # students to run even if their result stands
    retry: bool = False  # what this computer, or too little time, may have spoilt
    download: Path | None = None  # which student code must not read


def derive(
    work: Classwork, running: Running, on_progress: Callable[[int, int], None]
) -> tuple[Table, int]:
    """Return the table of scores, and how many students' work was run for it."""
    course, store = work.course, work.store
    scoring, grader = scoring_of(work), Grader(work.assignment, store)
    entries = _entries(work, None)
    _remove_withdrawn(work, entries)
    pending = [
        store.histories[student]
        for student in store.students
        if student not in entries or _is_pending(work, student, grader, scoring, running)
    ]
    limits = running.limits or Limits(store.settings.time_limit)
    secret = [course.root, course.source_folder, store.results, *filter(None, [running.download])]
    jobs, done = running.jobs or min(os.cpu_count() or 1, 8), 0
    if pending:
        on_progress(done, len(pending))
    with contextlib.closing(run_all(grader, pending, limits, secret, jobs)) as batches:
        for batch in batches:
            _enter(work, scoring, {graded.attempt.student: graded for graded in batch})
            on_progress(done := done + len(batch), len(pending))
    scores = _enter(work, scoring, {}, everyone=True)
    table = _table(work, scores)
    table.notices = store.settings.notices + table.notices
    if strays := sorted(entries.keys() - set(store.students)):
        table.notices.append(
            f"In nbgrader's gradebook, but with no files in submitted/: {', '.join(strays)}."
        )
    return table, len(pending)


def scoring_of(work: Classwork) -> Scoring:
    assignment, facts = work.assignment, work.store.facts
    has_times = any(isinstance(fact, Times) for fact in in_force(facts))
    sheets, exercises = Sheets(assignment, facts), list(assignment.exercises)
    return Scoring(
        assignment.maxima, exercises, sheets, work.book.due, work.book.penalty, has_times
    )


def table_so_far(work: Classwork) -> Table:
    """The scores of the work that has been run. This writes nothing."""
    scoring, entries = scoring_of(work), work.book.entries()
    scores = [
        _score(work, scoring, student, derived.result)
        for student in work.store.students
        if student in entries and (derived := work.book.derived.get(student))
        if derived.result.attempt in work.store.histories[student].attempts
    ]
    return _table(work, scores)


def _table(work: Classwork, scores: list[Score]) -> Table:
    """With the findings that only the whole class shows."""
    histories = work.store.histories
    table = Table(work.assignment.name, work.assignment.maxima, scores, work.book.due)
    compare_with_roster(table, work.store)
    table.unused_extensions = unused_extensions(histories)
    for score, finding in [
        *changes_in_gradescope(scores, histories, work.store.facts),
        *meant_for_another(scores, table.unused_extensions),
    ]:
        if finding.id not in histories[score.student].settled:
            score.findings.append(finding)
    return table


def _score(work: Classwork, scoring: Scoring, student: str, result: Result) -> Score:
    derived = work.book.derived.get(student)
    earlier = derived.sheet_answers if derived else {}
    return scoring.score(work.store.histories[student], result, earlier)


def _is_pending(
    work: Classwork, student: str, grader: Grader, scoring: Scoring, running: Running
) -> bool:
    if student in running.again or student not in work.book.derived:
        return True
    result = work.book.derived[student].result
    if not grader.stands(result, work.store.histories[student]):
        return True
    if result.shown != work.folders.shown_digest(student):  # as after `nbgrader autograde`
        return True
    if not (running.retry and result.findings):
        return False
    score = _score(work, scoring, student, result)
    kinds = {each.kind for each in (result if score.total is None else score).findings}
    has_more_time = work.store.settings.time_limit > result.time_limit
    return Kind.COMPUTER in kinds or (Kind.LIMIT in kinds and has_more_time)


def _entries(work: Classwork, students: Collection[str] | None) -> dict[str, Entry]:
    """A TA may be marking in Formgrader while we work, so look again before each write."""
    entries = work.book.entries(students)
    if edits := list(gradebook_edits(work, entries)):
        work.store.add(edits)
        work.store.save()
    return entries


def _remove_withdrawn(work: Classwork, entries: dict[str, Entry]) -> None:
    """Their files and marks stay among the facts, and come back with them."""
    for student, history in work.store.histories.items():
        if (history.seen or history.undone) and not history.live:
            work.folders.remove(student)
            if student in entries:
                work.book.remove(entries.pop(student), history.identity)
    work.book.commit()


def _enter(
    work: Classwork, scoring: Scoring, graded: dict[str, Graded], everyone: bool = False
) -> list[Score]:
    """The gradebook comes last. If a kill stops us before it, these students are run again."""
    book, store = work.book, work.store
    students = store.students if everyone else list(graded)
    entries = _entries(work, None if everyone else students)
    results = {s: graded[s].result if s in graded else book.derived[s].result for s in students}
    scores = [_score(work, scoring, student, result) for student, result in results.items()]
    for score in scores:
        history = store.histories[score.student]
        attempt = history.attempts[score.result.attempt]
        if new := graded.get(score.student):
            work.folders.write_work(history, attempt, new.found, new.shown)
        if new or score.time != entries[score.student].time:
            work.folders.write_time(attempt, score.time)
    if missing := [score.identity for score in scores if score.student not in entries]:
        book.add(missing)
        entries = book.entries(students)
    book.write(scores, entries)
    book.remember(dict(_changed(work, scores, entries)))
    book.commit()
    return scores


def _changed(
    work: Classwork, scores: list[Score], entries: dict[str, Entry]
) -> Iterable[tuple[str, Derived]]:
    store = work.store
    for score in scores:
        entry, old = entries[score.student].id, work.book.derived.get(score.student)
        new = Derived(score.result, entry, score.marks, score.extension, score.sheet_answers)
        noticed = [fact.number for fact in store.histories[score.student].from_gradebook]
        is_current = old and store.has_passed(old.as_of) and max(noticed, default=0) <= old.as_of[0]
        if not (old and is_current and old == replace(new, as_of=old.as_of)):
            yield score.student, replace(new, as_of=store.as_of)
