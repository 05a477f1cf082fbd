"""An extension can be given before the work comes in, and so under an id that never comes."""

import difflib
import re
from collections.abc import Iterator

from evalcourse.staff.findings import Finding, Kind
from evalcourse.staff.grading.history import History
from evalcourse.staff.grading.table import Score


def unused_extensions(histories: dict[str, History]) -> list[str]:
    """The ids that have an extension, and no work."""
    given = {student: own.extension for student, own in histories.items() if not own.seen}
    return sorted(
        student for student, each in given.items() if each and (each.seconds or each.until)
    )


def meant_for_another(scores: list[Score], unused: list[str]) -> Iterator[tuple[Score, Finding]]:
    for score in (score for score in scores if score.penalty and not score.extension):
        who = score.identity
        names = [name for name in (who.student_id, who.lms_id, who.email, score.name) if name]
        for other in unused:
            if any(_may_be_one(other.casefold(), name.casefold()) for name in names):
                text = f"the work is late, and the unused extension for {other} may be theirs"
                yield score, Finding(Kind.OTHERS_EXTENSION, text, about=other)


def _may_be_one(first: str, second: str) -> bool:
    """Classmates' ids differ in their digits, or before the @."""
    if re.findall(r"\d+", first) != re.findall(r"\d+", second):
        return False
    first, second = (re.sub(r"^(canvas|moodle|brightspace)-|@.*", "", n) for n in (first, second))
    return difflib.SequenceMatcher(None, first, second).ratio() >= 0.8
