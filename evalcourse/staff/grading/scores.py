"""One student's score and findings, from their history and result. This writes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from evalcourse.staff.findings import Finding, Kind
from evalcourse.staff.grading.facts import Mark, MarkedAnswer, StoredAttempt, duration
from evalcourse.staff.grading.history import Given, History
from evalcourse.staff.grading.log import Penalty
from evalcourse.staff.grading.rubrics import Sheets
from evalcourse.staff.grading.table import Result, Score
from evalcourse.staff.marking.edits import SheetMark

UNKNOWN = MarkedAnswer("", 0)


@dataclass(frozen=True)
class Scoring:
    """What holds for the whole class."""

    maxima: dict[str, float]
    exercises: list[str]
    sheets: Sheets
    due: datetime | None
    penalty: Penalty
    has_times: bool  # a TA gave a file of times, so every student needs one

    def score(self, history: History, result: Result, earlier: dict[str, MarkedAnswer]) -> Score:
        """`earlier` holds the answers whose marks from a sheet are in the gradebook."""
        score = Score(history.identity, history.identity.name, result)
        attempt = history.attempts[result.attempt]
        for question in self.maxima:
            self._mark(score, question, history, earlier.get(question))
        self._apply_late_policy(score, history, attempt)
        outdated = {f.question for f in score.findings if f.kind == Kind.CHANGED_SINCE_MARKED}
        marked = {q for q, mark in score.marks.items() if mark.manual is not None} - outdated
        if result.ungradable and marked == score.marks.keys():
            marked.add("")
        score.findings += [each for each in result.findings if each.question not in marked]
        score.findings += _doubts_about(history, attempt, result)
        score.findings = [each for each in score.findings if each.id not in history.settled]

        needed = score.marks if result.ungradable else self.exercises
        # Marks in place of a run hold only for the work that they were given for.
        is_outdated = result.ungradable and any(score.marks[q].flagged for q in needed)
        if is_outdated or any(score.marks[question].points is None for question in needed):
            if result.ungradable:
                others = [f for f in score.findings if f.question or f.kind != Kind.COMPUTER]
                score.findings = [Finding(Kind.UNGRADABLE, result.ungradable), *others]
        else:
            score.total = round(sum(each or 0 for each in score.points.values()) - score.penalty, 6)
        score.remarks = list(_remarks(score, history, attempt))
        return score

    def _mark(
        self, score: Score, question: str, history: History, earlier: MarkedAnswer | None
    ) -> None:
        """Weigh the checks' points, a sheet's mark and a TA's own, for one question."""
        auto, answer = (
            score.result.points.get(question),
            score.result.answers.get(question, UNKNOWN),
        )
        if any(f.id in history.settled for f in score.result.why_withheld(question)):
            auto = score.result.withheld[question]
        typed, extra = history.points.get(question), history.extra.get(question)
        comment = history.comments.get(question)

        def mark_for(marked: MarkedAnswer) -> SheetMark | None:
            """Blank answers are all alike, so a mark for one is about that student alone."""
            is_blank = marked == answer and auto is not None
            if is_blank and not self.sheets.names(score.student, question, answer.id):
                return None
            return self.sheets.mark(question, marked.id)

        on_sheet, latest = answer, mark_for(answer)
        if earlier and (not latest or latest.is_blank):
            kept = mark_for(earlier)
            on_sheet = earlier if kept and kept.score is not None else answer
        sheet = mark_for(on_sheet)
        if sheet and typed and sheet.fact > typed.fact:
            was_shown = (self.sheets.alias(score.student), typed.value) in sheet.replaces
            typed = None if was_shown else typed  # the marker saw it, and gave another
        manual, lines = typed.value if typed else None, ""
        given = typed or extra or comment
        marked_for, marked_at = (given.answer, given.fact) if given else (answer, 0)
        if sheet:
            score.sheets[question] = sheet
            if not typed or typed.value == sheet.score:
                manual, lines = sheet.score, sheet.for_student()
                if manual is not None:
                    score.sheet_answers[question] = on_sheet
                    if not (typed and typed.answer == answer):
                        marked_for, marked_at = on_sheet, sheet.fact
            elif typed.fact > sheet.fact and typed.answer == on_sheet:
                lines = sheet.for_student(with_points=False)  # the TA saw it, and gave another
            elif on_sheet == answer:
                score.findings += _two_marks(question, typed, sheet)
            if sheet.dispute and not typed:
                text = f"{question} has no mark, as its markers differ on {sheet.dispute}"
                score.findings.append(Finding(Kind.MARKERS_DIFFER, text, question))
        elif manual is None and self.sheets.has_marked(score.student, question):
            text = f"{question} has changed since it was marked on a sheet, so it has no mark"
            score.findings.append(Finding(Kind.CHANGED_SINCE_SHEET, text, question, answer.id))

        if (confirmed := history.confirmed.get(question)) and confirmed.fact >= marked_at:
            marked_for = answer if marked_for == answer else confirmed.answer
        own = comment.value if comment else ""
        if lines and own:
            own = self.sheets.without_their_lines(own, question, on_sheet.id)
        words = "\n\n".join(filter(None, [lines, own]))
        mark = Mark(auto, manual, extra.value if extra else None, words)
        is_flagged = auto is None and manual is None
        if marked_for != answer and mark.points is not None:
            score.findings.append(changed := _changed(question, marked_for, answer))
            is_flagged = changed.id not in history.settled
        score.findings += _out_of_range(question, mark, self.maxima[question])
        score.marks[question] = replace(mark, flagged=is_flagged)
        if typed:
            score.by_hand.add(question)

    def _apply_late_policy(self, score: Score, history: History, attempt: StoredAttempt) -> None:
        original, extension = history.stands_for(attempt), history.extension
        score.time = history.time_of(attempt)
        if extension and extension.until and self.due:
            score.extension = max((extension.until - self.due).total_seconds(), 0)
        elif extension:
            score.extension = extension.seconds
        if score.time and self.due:
            score.lateness = max((score.time - self.due).total_seconds() - score.extension, 0)
        elif self.due and (original.stamp or self.has_times):
            score.findings.append(Finding(Kind.NO_TIME, _no_time(original), about=original.id))
        score.late_without_time = original.late and not score.time
        points = sum(each or 0 for each in score.points.values())
        score.penalty = self.penalty(score.student, points, score.lateness)


def _two_marks(question: str, typed: Given[float], sheet: SheetMark) -> list[Finding]:
    if sheet.dispute:
        other = f"sheets differ on {sheet.dispute}"
    elif sheet.score is not None:
        other = f"sheet {sheet.marker} gives {sheet.score:g}"
    else:
        return []
    text = f"{question} has {typed.value:g} from a TA, which counts, but {other}"
    return [Finding(Kind.TWO_MARKS, text, question, repr([typed.value, sheet.score, sheet.answer]))]


def _changed(question: str, then: MarkedAnswer, now: MarkedAnswer) -> Finding:
    text = f"{question} changed after a TA marked or commented on it"
    if then != UNKNOWN and then.maximum != now.maximum:
        text = f"{question} was marked out of {then.maximum:g}, and is now out of {now.maximum:g}"
    return Finding(Kind.CHANGED_SINCE_MARKED, text, question, then.id + now.id)


def _out_of_range(question: str, mark: Mark, most: float) -> list[Finding]:
    extra = mark.extra or 0
    if mark.manual is not None and not 0 <= mark.manual <= most:
        text = f"was given {mark.manual:g} of {most:g}"
    elif extra and mark.points is None:
        text = f"has {extra:g} extra credit but no score, so the extra credit is not counted"
    elif extra > most or (mark.points or 0) < 0:
        text = f"is worth {most:g}, and was given {extra:g} extra credit"
    else:
        return []
    about = repr([mark.manual, mark.extra, most])
    return [Finding(Kind.OUT_OF_RANGE, f"{question} {text}", question, about)]


def _doubts_about(history: History, graded: StoredAttempt, result: Result) -> list[Finding]:
    """Why a TA might want another file or attempt to count."""
    findings = [Finding(Kind.DOUBTFUL_FILE, text, about=graded.id) for text in graded.doubts]
    files = {file.digest for file in graded.files}
    others = [
        each
        for each in history.live
        if not each.replaced and not {file.digest for file in each.files if file.digest} <= files
    ]
    if not history.is_chosen(graded):
        for other in others:
            if text := _why_in_doubt(history, graded, other, result):
                return [*findings, Finding(Kind.OTHER_ATTEMPT, text, about=graded.id + other.id)]
    return findings


def _why_in_doubt(
    history: History, graded: StoredAttempt, other: StoredAttempt, result: Result
) -> str:
    if other.number in result.tried:
        return ""  # it could not be graded, which has a finding of its own
    if {verdict.state for verdict in result.verdicts.values()} == {"not started"}:
        return (
            f"no exercise is begun in the attempt that counts, but there is attempt {other.number}"
        )
    if graded.by_hand:
        if other.by_hand and not graded.alone and _saved(graded) < _saved(other):
            return f"the attempt taken in last counts, but attempt {other.number} has newer files"
        return ""
    if other.by_hand or history.is_chosen(other):
        return "a new attempt counts in place of the one that a TA gave or chose"
    first_seen = min(each.order for each in history.seen if each.id == graded.id)
    is_copy = graded.unzipped and not graded.time and first_seen < other.order
    if is_copy or history.lms_order(other, fold=1) >= history.lms_order(graded):
        return f"the downloads do not tell whether attempt {other.number} is the later one"
    return ""


def _saved(attempt: StoredAttempt) -> datetime:
    return max((file.modified for file in attempt.files if file.modified), default=datetime.min)


def _no_time(attempt: StoredAttempt) -> str:
    if attempt.stamp:
        return f"the submission time could not be read from {attempt.stamp!r}"
    return "the file of times gives none for this attempt"


def _remarks(score: Score, history: History, attempt: StoredAttempt) -> Iterator[str]:
    result = score.result
    if result.ungradable and score.total is not None:
        yield f"marked by hand: {result.ungradable}"
    yield from result.repairs
    if score.lateness:
        cost = f"{score.penalty:g} points taken off" if score.penalty else "no penalty"
        yield f"late by {duration(score.lateness)}: {cost}"
    elif score.late_without_time:
        yield "the LMS flags it late but gives no time, so no penalty is applied here"
    if score.extension:
        yield f"an extension of {duration(score.extension)}"
    if waiting := [q for q in result.withheld if score.points[q] is None]:
        yield f"no score yet for: {', '.join(waiting)}"
    if score.unmarked:
        yield f"not marked yet: {', '.join(score.unmarked)}"
    written = [question for question in score.marks if question not in result.verdicts]
    if blank := [q for q in written if score.marks[q].auto == score.marks[q].points == 0]:
        yield f"left blank: {', '.join(blank)}"
    yield from [finding.text for finding in result.findings] + result.notes + result.notes_on_files
    if score.total is not None:
        yield from (f"also handed in {name}" for name in list(result.documents)[:3])
    yield from attempt.notes
    if attempt.stamp and not score.time:
        yield _no_time(attempt)
    if (count := sum(not each.replaced for each in history.live)) > 1:
        yield f"{count} attempts"
