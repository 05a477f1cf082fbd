"""`evalcourse exam`: deal the papers, or add to them, and write all that goes with them."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.course import Course
from evalcourse.staff.exams import sheet
from evalcourse.staff.exams.declarations import problems_folder, read_problems
from evalcourse.staff.exams.exam import Exam, exam_folder, is_exam, open_exam
from evalcourse.staff.exams.lms_quizzes import canvas_zip, moodle_xml
from evalcourse.staff.exams.practice import practice_files
from evalcourse.staff.exams.printing import is_printable, pdf
from evalcourse.staff.files import write_atomically
from evalcourse.staff.grading.classwork import command_line
from evalcourse.staff.lms.roster import read_given, read_students
from evalcourse.staff.submissions.identity import Identity, safe_id

SPARES = 3
MOST_PAPERS = 5000


def listing(folder: Path) -> Iterator[str]:
    for problem in sorted(read_problems(folder).values(), key=lambda each: each.lecture):
        points = sum(part.points for part in problem.parts)
        task = textwrap.shorten(problem.ask, 60, placeholder="...")
        yield f"{problem.name:24} {problem.lecture:22} {points:2} points  {task}"


def make_exam(
    course: Course,
    name: str,
    problems: Sequence[str] = (),
    roster: Path | None = None,
    papers: int = 0,
    letter: bool | None = None,
) -> list[str]:
    """Return what there is to tell. Nothing is written until all of it is ready."""
    with course.locked():
        exam = (
            _again(course, name, problems)
            if is_exam(course, name)
            else _new(course, name, problems)
        )
        exam.letter = exam.letter if letter is None else letter
        before = len(exam.papers)
        students = _newcomers(exam, read_students(read_given(roster))) if roster else []
        spares = SPARES if roster and not before else max(0, papers - before)
        if not 0 < before + len(students) + spares <= MOST_PAPERS:
            raise CourseError(f"Give --roster FILE or --papers N, for up to {MOST_PAPERS} papers.")
        exam.add_papers([*students, *[None] * spares], course.seed)

        added = exam.papers[before:]
        files = {
            "papers.pdf": pdf(exam, exam.papers),
            "key.pdf": pdf(exam, exam.papers, is_key=True),
            sheet.KEY: sheet.key_sheet(exam),
            "canvas.zip": canvas_zip(exam),
            "moodle.xml": moodle_xml(exam),
        }
        if before and added:
            files[f"papers-from-{before + 1}.pdf"] = pdf(exam, added)
        if not (answers := exam.folder / sheet.ANSWERS).exists():
            files[answers.name] = sheet.blank_sheet(exam, exam.papers)
        elif added:
            files[answers.name] = sheet.with_rows_for(exam, answers.read_bytes(), added)
        exam.save()  # first, so that there is no paper that cannot be marked
        for file, data in files.items():
            write_atomically(exam.folder / file, data)
    return list(_news(course, exam, before, list(files)))


def _new(course: Course, name: str, names: Sequence[str]) -> Exam:
    if not re.fullmatch(r"\w[\w-]*", name) or safe_id(name) != name:
        raise CourseError(f"{name!r} cannot name an exam. Use letters, digits, _ and -.")
    for taken in (
        course.source_folder / name,
        course.results(name),
        exam_folder(course, name) / sheet.ANSWERS,
    ):
        if taken.exists():
            raise CourseError(f"{taken} exists already. Give the exam another name.")
    declared = read_problems(problems_folder(course))
    if unknown := [each for each in names if each not in declared]:
        raise CourseError(f"There is no problem {unknown[0]!r}. There are: {', '.join(declared)}.")
    if not names or len(set(names)) < len(names):
        raise CourseError("Name each problem once, as in --problems confusion,auc. See --list.")
    problems = [declared[each] for each in names]
    practice_files(problems)  # which proves them
    return Exam(name, exam_folder(course, name), problems, [])


def _again(course: Course, name: str, names: Sequence[str]) -> Exam:
    exam = open_exam(course, name)
    asked = [problem.name for problem in exam.problems]
    if names and list(names) != asked:
        raise CourseError(
            f"{name} asks {','.join(asked)}, and its papers may be printed. Give a new exam "
            f"another name, or if nobody has seen this one, delete {exam.folder}."
        )
    return exam


def _newcomers(exam: Exam, roster: list[Identity]) -> list[Identity]:
    """Those who have a paper keep it, with their name as it is now spelt."""
    waiting = {student.student_id.casefold(): student for student in roster}
    named = [(paper, paper.student) for paper in exam.papers if paper.student]
    if named and not any(student.student_id.casefold() in waiting for _, student in named):
        raise CourseError(
            f"Nobody on this roster has a paper for {exam.name}. Give the whole class, with the "
            f"same kind of id as before, such as {named[0][1].student_id}."
        )
    for paper, student in named:
        paper.student = waiting.pop(student.student_id.casefold(), student)
    return list(waiting.values())


def _news(course: Course, exam: Exam, before: int, files: list[str]) -> Iterator[str]:
    students = [paper.student for paper in exam.papers if paper.student]
    yield (
        f"{exam.name}: papers for {sum(exam.maxima.values())} points. In all: {len(exam.papers)}. "
        f"With a name: {len(students)}. New: {len(exam.papers) - before}."
    )
    if unnamed := [each.student_id for each in students if not is_printable(each.name)]:
        yield f"No font here has their names, so their papers show the id: {', '.join(unnamed)}"
    for file in dict.fromkeys(problem.file for problem in exam.problems):
        current = problems_folder(course) / file.name
        if current.is_file() and current.read_bytes() != file.read_bytes():
            yield f"{current} has changed, but the exam keeps to its own copy: {file}"
    yield f"In {exam.folder}: {', '.join(files)}. Keep them from students."
    grade = command_line(exam.name, "grade", f"exams/{exam.name}/{sheet.ANSWERS}")
    yield f"Print on both sides. Once the answers are typed, run in the course folder: {grade}"
