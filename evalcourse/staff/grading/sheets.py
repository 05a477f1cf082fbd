"""`evalcourse mark`: write the marking sheets, and read the files that they hand back."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.files import write_atomically
from evalcourse.staff.grading.classwork import Classwork, command_line
from evalcourse.staff.grading.facts import SheetMarks, in_force
from evalcourse.staff.grading.rubrics import Sheets
from evalcourse.staff.grading.table import Score
from evalcourse.staff.marking.answers import answer_in
from evalcourse.staff.marking.dealing import deal
from evalcourse.staff.marking.edits import Edit
from evalcourse.staff.marking.handed_back import damaged, read_marks
from evalcourse.staff.marking.identity import alias
from evalcourse.staff.marking.questions import questions_of
from evalcourse.staff.marking.sheet import DOCUMENTS, Pile, Share, document_copy, sheet_page


def marks_in(work: Classwork, paths: list[Path]) -> list[SheetMarks]:
    """A fact for each file, with those of its edits that are new. One bad file refuses all."""
    name, store = work.assignment.name, work.store
    files = [(path, read_marks(path, alias(work.course.seed), name)) for path in paths]
    sheets = Sheets(work.assignment, store.facts)
    students = set(map(sheets.alias, store.histories))
    items = {(edit.question, edit.about) for _, file in files for edit in file.items}
    items |= sheets.every_item
    for path, file in files:
        for edit in file.edits:
            if edit.question not in sheets.rubrics:
                raise CourseError(
                    f"{path} holds marks for the question {edit.question!r}, which "
                    f"{name} does not have. Was it renamed in the source?"
                )
        for edit in file.marks:
            if not students.issuperset(edit.students):
                raise CourseError(
                    f"{path} holds marks for students who are not graded here. It is from another "
                    "class or another copy of this course, or it is damaged."
                )
            if not items.issuperset((edit.question, tick) for tick in edit.ticks):
                raise damaged(path, f"it ticks an item that {edit.question} has never had")
    return [
        SheetMarks(
            path.name,
            [edit for edit in file.marks if not sheets.has(edit)],
            [edit for edit in file.items if not sheets.has(edit)],
        )
        for path, file in files
    ]


def newer_files(work: Classwork, paths: list[Path]) -> Iterator[str]:
    """After a take-in: a line for each file whose sheet has handed back a later one."""
    name, facts = work.assignment.name, in_force(work.store.facts)
    course, sheets = alias(work.course.seed), Sheets(work.assignment, work.store.facts)
    taken = [(f.name, [*f.marks, *f.items]) for f in facts if isinstance(f, SheetMarks)]
    waiting = []
    for other in {each for path in paths for each in path.parent.glob(f"{name}-marks-*.json")}:
        with contextlib.suppress(CourseError):  # nobody asked for this one
            edits = read_marks(other, course, name).edits
            waiting.append((str(other), [edit for edit in edits if not sheets.has(edit)]))
    for path in paths:
        if not (edits := read_marks(path, course, name).edits):
            continue
        last = max(edits, key=lambda edit: edit.at)
        if newer := _latest(waiting, last):
            yield f"{path} is old: its sheet handed back {newer} later. Take that in too."
        elif newer := _latest(taken, last):
            yield f"{path} is older than {newer}, which is taken in. It undoes nothing."


def _latest(files: list[tuple[str, list[Edit]]], than: Edit) -> str:
    """The file with the last edit on the same sheet, if that is later than this one."""
    times = [(e.at, name) for name, edits in files for e in edits if e.marker == than.marker]
    at, name = max(times, default=(0, ""))
    return name if at > than.at else ""


def write_sheets(
    work: Classwork, scores: list[Score], markers: int | None, names: bool
) -> Iterator[str]:
    """Yield the lines to print. `markers` is as last time, unless given."""
    name, settings = work.assignment.name, work.store.settings
    folder, sheets = work.store.results / "marking", Sheets(work.assignment, work.store.facts)
    piles = _piles(work, scores, sheets, names)
    for question, rubric in sheets.rubrics.items():
        if rubric.offered and rubric.most < rubric.maximum - 1e-9:
            yield f"{question} is out of {rubric.maximum:g}, but its items give {rubric.most:g}."
    waiting = {key: pile.is_waiting for own in piles.values() for key, pile in own.items()}
    if not waiting:
        yield "There is no answer to mark: all are blank, or could not be read."
        return
    markers = markers or settings.markers
    settings.dealt = deal(waiting, settings.dealt, markers, anew=markers != settings.markers)
    settings.markers = markers
    work.store.save()

    written = []
    for marker in range(1, markers + 1):
        shares = [
            Share(question, sheets.rubrics[question.name], own)
            for question in questions_of(work.assignment)
            if (
                own := [
                    p for key, p in piles[question.name].items() if settings.dealt[key] == marker
                ]
            )
        ]
        if dealt := [pile for share in shares for pile in share.piles]:
            written.append(folder / f"{name}-sheet-{marker}.html")
            heading = (alias(work.course.seed), name, marker, markers)
            page = sheet_page(*heading, shares, sheets.marks, sheets.item_edits, sheets.overruled)
            write_atomically(written[-1], page)
            to_do = sum(pile.is_waiting for pile in dealt)
            yield f"{written[-1]}: {to_do} of {len(dealt)} different answers to mark"
    for old in sorted(set(folder.glob(f"{name}-sheet-*.html")) - set(written)):
        yield f"{old} is no longer in use. Take in any marks from it, and then delete it."
    documents = [
        work.store.folder(s.student) / kept for s in scores for kept in s.result.kept_documents
    ]
    for path in documents:
        write_atomically(folder / document_copy(path.name), path.read_bytes())
    if documents:
        yield f"Some answers are in documents. Keep the folder {DOCUMENTS} beside each sheet."
    yield f"The sheets hold the model answers. Next: {command_line(name, 'mark', 'FILE...')}"


def _piles(
    work: Classwork, scores: list[Score], sheets: Sheets, names: bool
) -> dict[str, dict[str, Pile]]:
    piles: dict[str, dict[str, Pile]] = defaultdict(lambda: defaultdict(Pile))
    for score in scores:
        known_as, cells = sheets.alias(score.student), work.folders.shown_cells(score.student)
        for question in work.assignment.written_cells:
            answer = answer_in(work.assignment, question, cells, score.result.kept_documents)
            mark = score.marks[question]
            is_blank = mark.auto is not None
            if is_blank or answer.id != score.result.answers[question].id:  # or cannot be read
                continue
            pile = piles[question][answer.id]
            pile.answers[known_as] = answer
            pile.is_waiting |= mark.manual is None or mark.flagged
            if names:
                pile.names.append(score.label)
            is_from_sheet = question in score.sheet_marks and not mark.flagged
            if mark.manual is not None and not (
                is_from_sheet and score.sheet_marks[question].answer == answer.id
            ):
                pile.marks[known_as] = mark.manual
                if mark.flagged:
                    pile.outdated.append(known_as)
    return piles
