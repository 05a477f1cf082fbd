"""Every change of a score, with its cause: the rows of `changes.csv`."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from evalcourse.staff.findings import Kind
from evalcourse.staff.grading.classwork import Classwork
from evalcourse.staff.grading.counting import is_chosen
from evalcourse.staff.grading.records import Record, Tally
from evalcourse.staff.grading.standing import BY_NBGRADER, Standing

FIRST = ("first graded", "as graded by an earlier evalcourse")


class Change(NamedTuple):
    when: str
    student_id: str
    before: float | None
    after: float | None
    why: str


def note_changes(work: Classwork, standings: list[Standing], waiting: bool = False) -> list[Change]:
    """`waiting` leaves out those whom an interrupted run left half saved, to be graded next."""
    by_student = {each.record.student: each for each in standings}
    records = [r for _, r in sorted(work.store.records.items()) if not (waiting and r.saving)]
    return list(filter(None, (_note(work, r, by_student.get(r.student)) for r in records)))


def _note(work: Classwork, record: Record, standing: Standing | None) -> Change | None:
    """Add to the record's tallies if its score, or any part of it, is not as last published."""
    when = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
    nothing = Tally(when, "", None, work.assignment.max_score, {}, {}, 0, [], "")
    then = record.tallies[-1] if record.tallies else nothing
    now = _tally(nothing, standing) if standing else nothing
    if replace(then, when=when, why="", source=now.source) == now or not (standing or then.auto):
        return None
    why = _causes(then, now, standing) if standing else "the submission was removed"
    record.tallies.append(replace(now, why=why))
    work.store.save(record)
    return Change(when, record.student, then.score, now.score, why)


def changes_of(record: Record) -> list[Change]:
    before = [None, *(tally.score for tally in record.tallies)]
    pairs = zip(before, record.tallies, strict=False)
    return [Change(now.when, record.student, score, now.score, now.why) for score, now in pairs]


def _tally(empty: Tally, standing: Standing) -> Tally:
    entry, result = standing.entry, standing.result
    marked = [name for name, mark in entry.marks.items() if mark.manual is not None or mark.extra]
    return replace(
        empty,
        score=standing.score,
        auto=entry.auto,
        by_hand={name: standing.points[name] for name in marked},
        penalty=entry.penalty,
        attempt=[result.attempt, result.notebook],
        source=result.source,
    )


def _causes(then: Tally, now: Tally, standing: Standing) -> str:
    record, result = standing.record, standing.result
    if not then.auto:
        return "put back" if record.tallies else FIRST[bool(record.migrated)]
    causes, scores = [], _differences(then.auto, now.auto)
    if record.saving and scores:
        causes.append(f"a run that was interrupted{scores}")
    elif BY_NBGRADER in result.notes and scores:
        causes.append(f"nbgrader autograde{scores}")
    elif then.attempt != now.attempt and result.attempt:
        attempt = record.attempt(result.attempt)
        how = "chosen by a TA" if is_chosen(record, attempt) else attempt.origin
        causes.append(f"attempt {attempt.number}, {how}, now counts{scores}")
    elif scores:
        causes.append(
            ("run again" if then.source == now.source else "the assignment changed") + scores
        )
    if then.max_score != now.max_score:
        causes.append(f"the maximum went from {then.max_score:g} to {now.max_score:g}")
    changed = [n for n in then.by_hand | now.by_hand if then.by_hand.get(n) != now.by_hand.get(n)]
    for how in dict.fromkeys(_how_marked(standing, name) for name in changed):
        names = [name for name in changed if _how_marked(standing, name) == how]
        before, after = (
            {n: (each.auto | each.by_hand).get(n) for n in names} for each in (then, now)
        )
        causes.append(how + _differences(before, after))
    if then.penalty != now.penalty:
        causes.append(f"the late penalty went from {then.penalty:g} to {now.penalty:g}")
    return "; ".join(causes) or "a TA confirmed the marks"


def _how_marked(standing: Standing, question: str) -> str:
    if mark := standing.sheet_marks.get(question):
        return f"marked on sheet {mark.marker}"
    about = [finding.kind for finding in standing.findings if finding.question == question]
    return "its markers differ" if Kind.MARKERS_DIFFER in about else "marked by hand"


def _differences(then: dict[str, float | None], now: dict[str, float | None]) -> str:
    names = [name for name in then | now if then.get(name) != now.get(name)]
    parts = [f"{name} {shown(then.get(name))} to {shown(now.get(name))}" for name in names]
    return f" ({', '.join(parts)})" if parts else ""


def shown(score: float | None) -> str:
    return "none" if score is None else f"{round(score, 2):g}"
