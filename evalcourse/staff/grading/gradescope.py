"""Findings where the scores may not be what Gradescope now holds.

There a student can go back to an older submission, and join or leave a group at any time.
"""

from collections import defaultdict
from collections.abc import Iterator

from evalcourse.staff.findings import Finding, Kind
from evalcourse.staff.grading.facts import (
    AnyFact,
    Download,
    FormgraderMark,
    StoredAttempt,
    in_force,
)
from evalcourse.staff.grading.history import History
from evalcourse.staff.grading.table import Score, shown

Export = dict[str, StoredAttempt]  # by student


def is_another_export(attempts: list[StoredAttempt], recorded: list[AnyFact]) -> bool:
    """Even with no new attempt, an export tells who is in it, and which attempts are active."""
    if not _is_export(attempts):
        return False
    last = [each for export in _exports_in(recorded)[-1:] for each in export.values()]
    return {(a.student, a.number) for a in attempts} != {(a.student, a.number) for a in last}


def _is_export(attempts: list[StoredAttempt]) -> bool:
    return bool(attempts) and attempts[0].identity.system == "gradescope"


def _exports_in(recorded: list[AnyFact]) -> list[Export]:
    """In the order given."""
    downloads = (fact.attempts for fact in in_force(recorded) if isinstance(fact, Download))
    return [{each.student: each for each in own} for own in downloads if _is_export(own)]


def changes_in_gradescope(
    scores: list[Score], histories: dict[str, History], recorded: list[AnyFact]
) -> Iterator[tuple[Score, Finding]]:
    # An export bears no date, but its latest submission does.
    exports = sorted(_exports_in(recorded), key=_latest_time)
    last = {student: at for at, export in enumerate(exports) for student in export}
    # Another section's export leaves out the whole of this one.
    is_superseded = [
        any(len(export.keys() & later.keys()) >= len(export) / 2 for later in exports[at + 1 :])
        for at, export in enumerate(exports)
    ]
    groups = defaultdict(list)
    for score in (score for score in scores if score.student in last):
        history, at = histories[score.student], last[score.student]
        graded, active = history.attempts[score.result.attempt], exports[at][score.student]
        if graded.by_hand or history.is_chosen(graded):
            continue
        if is_superseded[at]:
            text = "Gradescope's latest export has no work of theirs. If so, use --remove all"
            yield score, Finding(Kind.OTHER_ATTEMPT, text, about=f"gone {graded.id}")
        elif active.number not in [*score.result.tried, *history.removed]:
            text = f"attempt {active.number} is the active one in Gradescope, but another counts"
            yield score, Finding(Kind.OTHER_ATTEMPT, text, about=graded.id + active.id)
        else:
            groups[active.identity.label].append(score)
    for members in groups.values():
        yield from _marked_apart(members, histories)


def _latest_time(export: Export) -> float:
    return max((each.time.timestamp() for each in export.values() if each.time), default=0)


def _marked_apart(
    members: list[Score], histories: dict[str, History]
) -> Iterator[tuple[Score, Finding]]:
    """Formgrader shows each member's copy alone, so a TA may not know of the others."""
    edits = (fact for each in members for fact in histories[each.student].from_gradebook)
    for question in sorted({fact.question for fact in edits if isinstance(fact, FormgraderMark)}):
        points = {each.student: each.points.get(question) for each in members}
        if len(set(points.values()) - {None}) > 1:
            given = ", ".join(f"{student} has {shown(each)}" for student, each in points.items())
            text = f"{question} differs within their group: {given}"
            yield from ((m, Finding(Kind.MARKED_APART, text, question, text)) for m in members)
