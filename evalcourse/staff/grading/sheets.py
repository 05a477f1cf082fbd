"""`evalcourse mark`: write the marking sheets, and take in the files that they hand back."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.files import write_atomically
from evalcourse.staff.grading.classwork import Classwork
from evalcourse.staff.grading.sheet_marks import alias_of, answers_of
from evalcourse.staff.grading.standing import Standing
from evalcourse.staff.marking.edits import Rubric
from evalcourse.staff.marking.handed_back import damaged, read_marks
from evalcourse.staff.marking.ledger import alias, read_ledger
from evalcourse.staff.marking.questions import Question, questions_of
from evalcourse.staff.marking.sheet import DOCUMENTS, Pile, document_copy, sheet_page


def refuse_nothing_to_mark(work: Classwork) -> None:
    if not work.assignment.written_cells:
        raise CourseError(f"{work.assignment.name} has no written question to mark.")
    if not work.book.entries():
        raise CourseError(f"Nothing is graded yet. Run `{work.command('grade')}` first.")


def write_sheets(
    work: Classwork, standings: list[Standing], markers: int | None, names: bool
) -> Iterator[str]:
    """Yield the lines to print. `markers` is as last time, unless given."""
    name, results = work.assignment.name, work.store.results
    folder, ledger = results / "marking", read_ledger(results)
    questions, piles = questions_of(work.assignment), _piles(work, standings, names)
    marked = {key for own in piles.values() for key, pile in own.items() if not pile.is_waiting}
    for each in questions:
        yield from _doubts_about(ledger.rubric(each))
    if not (keys := [key for own in piles.values() for key in own]):
        yield "There is no answer to mark: all are blank, or could not be read."
        return
    ledger.deal(keys, marked, markers or ledger.markers)
    ledger.save(results)

    def share(question: Question, marker: int) -> list[Pile]:
        return [pile for key, pile in piles[question.name].items() if ledger.dealt[key] == marker]

    sheets = []
    for marker in range(1, ledger.markers + 1):
        shares = [(question, share(question, marker)) for question in questions]
        if own := [pile for _, each in shares for pile in each]:
            sheets.append(folder / f"{name}-sheet-{marker}.html")
            page = sheet_page(alias(work.course.seed), name, marker, shares, ledger)
            write_atomically(sheets[-1], page)
            to_do = sum(pile.is_waiting for pile in own)
            yield f"{sheets[-1]}: {to_do} of {len(own)} different answers to mark"
    for old in sorted(set(folder.glob(f"{name}-sheet-*.html")) - set(sheets)):
        yield f"{old} is no longer in use. Take in any marks from it, and then delete it."
    if _copy_documents(work, standings, folder):
        yield f"Some answers are in documents. Keep the folder {DOCUMENTS} beside each sheet."
    yield f"The sheets hold the model answers. Next: {work.command('mark', 'FILE...')}"


def _piles(work: Classwork, standings: list[Standing], names: bool) -> dict[str, dict[str, Pile]]:
    piles: dict[str, dict[str, Pile]] = defaultdict(lambda: defaultdict(Pile))
    for standing in standings:
        known_as = alias_of(work, standing.record.student)
        for name, answer in answers_of(work, standing.record).items():
            mark = standing.entry.marks[name]
            if mark.manual is None and standing.points[name] is not None:
                continue  # blank
            pile = piles[name][answer.id]
            pile.answers[known_as] = answer
            pile.names += [standing.label] * names
            pile.is_waiting |= mark.manual is None or mark.flagged
            if mark.manual is not None and name not in standing.sheet_marks:
                pile.marks[known_as] = mark.manual
                pile.outdated += [known_as] * mark.flagged
    return piles


def _doubts_about(rubric: Rubric) -> Iterator[str]:
    question = rubric.question
    most = question.start + sum(max(rubric.items[key].points, 0) for key in question.items)
    if question.items and most < question.maximum - 1e-9:
        yield f"{question.name} is out of {question.maximum:g}, but its items add up to {most:g}."


def _copy_documents(work: Classwork, standings: list[Standing], folder: Path) -> int:
    paths = [
        work.store.folder / standing.record.student / kept
        for standing in standings
        for kept in filter(None, standing.result.documents.values())
    ]
    for path in paths:
        write_atomically(folder / document_copy(path.name), path.read_bytes())
    return len(paths)


def take_in_marks(work: Classwork, paths: list[Path]) -> list[str]:
    """Add the files' edits to the ledger, or none if one is refused. Return the lines to print."""
    ledger, lines = read_ledger(work.store.results), []
    files = {
        path: read_marks(path, alias(work.course.seed), work.assignment.name) for path in paths
    }
    for marks, items in files.values():
        ledger.add(marks, items)
    rubrics = {question.name: ledger.rubric(question) for question in questions_of(work.assignment)}
    students = {alias_of(work, student) for student in work.store.records}
    for path, (marks, _) in files.items():
        for edit in marks:
            if edit.question not in rubrics:
                raise CourseError(
                    f"{path} holds marks for the question {edit.question!r}, which "
                    f"{work.assignment.name} does not have. Was it renamed in the source?"
                )
            if not students.issuperset(edit.students):
                raise CourseError(
                    f"{path} holds marks for students who are not graded here. It is from another "
                    "class or another copy of this course, or it is damaged."
                )
            if not rubrics[edit.question].items.keys() >= set(edit.ticks):
                raise damaged(path, f"it ticks an item that {edit.question} has never had")
        count = sum(edit.is_mark for edit in marks)
        lines.append(f"{path}: {count} mark{'s' * (count != 1)}")
    ledger.save(work.store.results)
    return lines
