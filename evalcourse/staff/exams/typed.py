"""Put together the files of answers that TAs typed. Each may type some papers, or some problems."""

from collections import defaultdict
from dataclasses import dataclass, field

from evalcourse.staff.exams.exam import Exam
from evalcourse.staff.exams.marking import read_number
from evalcourse.staff.exams.sheet import KEY
from evalcourse.staff.grading.facts import AnyFact, TypedAnswers, TypedRow
from evalcourse.staff.grading.history import as_in_lms
from evalcourse.staff.lms.matching import bare_id
from evalcourse.staff.submissions.identity import Identity, safe_id

FEWEST_TO_TELL = 3  # rows, for a problem that is empty in all of them to look forgotten


@dataclass
class Typed:
    """One student's rows, and why their score cannot be final yet."""

    rows: list[TypedRow] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def files_that_count(exam: Exam, facts: list[AnyFact]) -> list[TypedAnswers]:
    """All but the key, once there is another, and those that have a newer version."""
    files: list[TypedAnswers] = []
    names = set()
    for new in (fact for fact in facts if isinstance(fact, TypedAnswers)):
        is_new_name = (new.name, new.is_own) not in names
        names.add((new.name, new.is_own))
        files = [old for old in files if not _replaces(exam, new, old, is_new_name)] + [new]
    return files


def _replaces(exam: Exam, new: TypedAnswers, old: TypedAnswers, is_new_name: bool) -> bool:
    if old.name == KEY or (old.is_own and new.is_own):
        return True
    papers, earlier = ({_paper(exam, row) for row in each.rows} for each in (new, old))
    if old.name == new.name:  # two TAs' copies may both be called answers.csv
        is_version = len(papers & earlier) >= len(earlier) / 2
    else:  # a file that was given before may be stale, and must not undo a correction
        is_version = is_new_name and papers >= earlier
    return is_version and _problems(exam, new.rows) >= _problems(exam, old.rows)


def put_together(exam: Exam, files: list[TypedAnswers]) -> dict[Identity, Typed]:
    students: dict[Identity, Typed] = defaultdict(Typed)
    given = [(file, _by_student(exam, file.rows)) for file in files]
    for file, rows in given:
        for student, own in rows.items():
            _add(exam, students[student], own, file.name)
    for file, rows in given:
        if len(rows) >= FEWEST_TO_TELL:
            _doubt_forgotten_problems(exam, file, [students[student] for student in rows])
    _doubt_shared_papers(exam, students)
    return dict(students)


def _doubt_forgotten_problems(exam: Exam, file: TypedAnswers, its_students: list[Typed]) -> None:
    forgotten = {*range(1, len(exam.problems) + 1)} - _problems(exam, file.rows)
    for typed in its_students:
        typed.doubts += [
            f"Problem {n} is empty for all in {file.name}. If that is right, type - in a cell"
            for n in sorted(forgotten - _problems(exam, typed.rows))
        ]


def _doubt_shared_papers(exam: Exam, students: dict[Identity, Typed]) -> None:
    owners = defaultdict(list)
    for student, typed in students.items():
        for number in {paper.number for row in typed.rows if (paper := exam.paper(row.paper))}:
            owners[number].append(student)
    for number, those in owners.items():
        for student in those:
            if others := ", ".join(each.student_id for each in those if each != student):
                students[student].doubts.append(f"Paper {number} is also typed for {others}")


def _add(exam: Exam, typed: Typed, rows: list[TypedRow], name: str) -> None:
    """A later file fills the empty cells of an earlier one's row."""
    if name == KEY:
        typed.doubts.append(f"These answers are from {KEY}, and not from the students")
    papers = [_paper(exam, row) for row in typed.rows + rows]
    if len(typed.rows) != 1 or len(rows) != 1 or papers[0] != papers[1]:
        typed.rows += rows
        return
    cells = dict(zip(exam.parts, zip(typed.rows[0].cells, rows[0].cells, strict=True), strict=True))
    typed.doubts += [
        f"{label} is {new} in {name}, which counts, but {old} in an earlier file"
        for label, (old, new) in cells.items()
        if old and new and (read_number(old) or old) != (read_number(new) or new)
    ]
    typed.rows = [TypedRow(rows[0].paper, rows[0].student, [b or a for a, b in cells.values()])]


def _paper(exam: Exam, row: TypedRow) -> int | str:
    paper = exam.paper(row.paper)
    return paper.number if paper else row.student or row.paper


def _problems(exam: Exam, rows: list[TypedRow]) -> set[int]:
    """The numbers of those for which a cell is typed."""
    numbers = [n for n, problem in enumerate(exam.problems, 1) for _ in problem.parts]
    return {n for row in rows for n, cell in zip(numbers, row.cells, strict=False) if cell}


def _by_student(exam: Exam, rows: list[TypedRow]) -> dict[Identity, list[TypedRow]]:
    """A row is for the student whose id or name it has, or else for its paper's owner."""
    known: dict[str, set[Identity]] = defaultdict(set)
    for student in filter(None, (paper.student for paper in exam.papers)):
        for text in (student.student_id, student.lms_id, student.name):
            known[_key(text)].add(student)
    found: dict[Identity, list[TypedRow]] = defaultdict(list)
    for row in rows:
        paper, typed = exam.paper(row.paper), bare_id(row.student)
        name = typed or f"paper-{row.paper}"
        fits = known[_key(name)]
        if paper and paper.student and (not typed or paper.student in fits):
            student = paper.student
        elif len(best := {each for each in fits if each.student_id == name} or fits) == 1:
            [student] = best
        else:
            student = as_in_lms(Identity(safe_id(name), name, "folder", name))
            fits.add(student)
        if row not in found[student]:
            found[student].append(row)
    return dict(found)


def _key(text: str) -> str:
    """A spreadsheet drops the zeros that begin a number."""
    return text.casefold().lstrip("0")
