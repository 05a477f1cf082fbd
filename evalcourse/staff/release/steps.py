"""`evalcourse release`: prove the assignments, make what students get, and only then write it."""

import functools
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from evalcourse.checks.key import SUFFIX
from evalcourse.errors import CourseError
from evalcourse.lab.workfolder import visible_files
from evalcourse.staff.assignment.analyses import broken_analyses
from evalcourse.staff.assignment.cells import perhaps_more_of_an_answer
from evalcourse.staff.assignment.changes import refuse_unreleased_changes
from evalcourse.staff.assignment.leaks import course_secrets, refuse_leaks
from evalcourse.staff.assignment.proof import how_to_ship, prove, refuse_new_cells, stray_files
from evalcourse.staff.assignment.source import assignment_names, in_order
from evalcourse.staff.course import Course
from evalcourse.staff.exams.practice import course_practice
from evalcourse.staff.pending import EDITION, PENDING, PUBLISHED, PendingRelease
from evalcourse.staff.release.edition import Edition, pack
from evalcourse.staff.release.gradescope import autograder_path, write_autograder
from evalcourse.staff.release.notebooks import Files, missing_lectures
from evalcourse.staff.release.packages import not_installed_for_students
from evalcourse.staff.release.solutions import ask_if_early, solution_files


def release(
    course: Course,
    names: Sequence[str],
    *,
    pages: bool,
    report: Callable[[str], None],
    solutions: bool = False,
    gradescope: bool = False,
    confirm: Callable[[str], bool] = lambda question: False,
) -> Path:
    """Release `names` (all, if empty) and return the student edition, with all released so far.

    With `solutions` it publishes theirs too, and asks `confirm` if that may be too early.
    """
    if solutions and not names:
        raise CourseError("Name the assignment whose solutions are to be published.")
    known = assignment_names(course.source_folder)
    with course.locked():
        stock = {name: _stock_step(course, name) for name in names or known}
        for step in stock.values():
            step.run_pre_convert_hook()
        chosen = [course.assignment(name) for name in stock]
        for assignment in chosen:
            with course.gradebook() as gradebook:
                refuse_new_cells(assignment, gradebook)
                if solutions:
                    ask_if_early(assignment.name, gradebook, confirm)
            if solutions and course.path("release", assignment.name).exists():
                refuse_unreleased_changes(assignment, course.path("release", assignment.name))
            prove(assignment)
            for fault in [*broken_analyses(assignment), *perhaps_more_of_an_answer(assignment)]:
                report(f"Warning: {fault}")
            for path in stray_files(assignment):
                report(f"Left out: {path}. {how_to_ship(assignment, path)}")
            count = len(assignment.exercises)
            report(f"{assignment.name}: {count} exercise{'s' if count > 1 else ''} proved")

        released = {assignment.name: assignment.student_files() for assignment in chosen}
        all_released = released | _released_before(course, list(released), report)
        published = _published_before(course)
        answers = {a.name: solution_files(a) for a in chosen if solutions or a.name in published}
        published |= answers

        edition = Edition(
            all_released,
            course.root / ".cache" / "pages",
            report,
            course.lectures_folder,
            to_come=set(known) - all_released.keys(),
            solutions=published,
            replaces=course.root / EDITION,
            practice=course_practice(course, report),
            has_pages=pages,
        )
        secrets = course_secrets(course.source_folder, course.seed, published)
        packed = pack(edition, functools.partial(refuse_leaks, secrets=secrets))
        templates = {assignment.name: assignment.template for assignment in chosen}
        _write(course, PendingRelease(templates, released, answers, packed))
        for name, step in stock.items():
            step.set_permissions(name, ".")
            step.run_post_convert_hook()
        for assignment in chosen:
            if gradescope or autograder_path(course, assignment.name).exists():  # or it goes stale
                path = write_autograder(course, assignment)
                report(f"Upload {path} to Gradescope. It holds solutions: keep it from students.")
    _tell_what_students_will_notice(edition)
    return course.root / EDITION


def _stock_step(course: Course, name: str) -> GenerateAssignment:
    """nbgrader's own step, for the hooks and permissions that the course has set on it."""
    place = CourseDirectory(config=course.config, assignment_id=name)
    step = GenerateAssignment(place, config=course.config, log=logging.Logger("", "ERROR"))
    step.notebooks = [str(course.source_folder / name / f"{name}.ipynb")]
    return step


def _files_in(folder: Path) -> Files:
    return {name: (folder / name).read_bytes() for name in visible_files(folder)}


def _published_before(course: Course) -> dict[str, Files]:
    notebooks = (course.root / PUBLISHED).glob("*/*-solutions.ipynb")
    return {path.parent.name: _files_in(path.parent) for path in notebooks}


def _tell_what_students_will_notice(edition: Edition) -> None:
    for name in in_order(edition.assignments):
        for lecture in missing_lectures(name, edition.assignments[name], edition.notebooks):
            edition.report(
                f"Warning: {name} needs the lecture {lecture}, which is not in lectures/. Put it "
                f"back, or change where the notebook and source/{name}.py name it."
            )
    for name, packages in not_installed_for_students(edition.work_folder).items():
        edition.report(
            f"Warning: {name} imports {', '.join(packages)}, which the student edition does not "
            "install. Tell students to install it."
        )
    for name in in_order(edition.solutions):
        edition.report(f"The zip holds the solutions of {name}, from {PUBLISHED}/{name}/.")


def _released_before(
    course: Course, chosen: Sequence[str], report: Callable[[str], None]
) -> dict[str, Files]:
    with course.gradebook() as gradebook:
        recorded = {each.name for each in gradebook.assignments if each.notebooks}
    ours = {path.parent.name for path in course.path("release").glob(f"*/*{SUFFIX}")}
    ours |= recorded.intersection(assignment_names(course.source_folder))
    released = {}
    for name in in_order(ours.difference(chosen)):
        folder = course.path("release", name)
        files = _files_in(folder)
        if not (course.source_folder / name).exists():
            report(f"Left out: {name}, which was released, but is no longer in source/.")
        elif {f"{name}.ipynb", name + SUFFIX} <= files.keys():
            released[name] = files
        else:
            report(
                f"Warning: {name} was released, but its files in {folder} are missing, so the "
                f"zip lacks it. To put it back, run `evalcourse release {name}`."
            )
    return released


def _write(course: Course, pending: PendingRelease) -> None:
    pending.save(course.root)
    try:
        with course.gradebook() as gradebook:
            pending.record(gradebook)
    except Exception:  # nothing has changed yet, so the earlier release can stand
        (course.root / PENDING).unlink()
        raise
    pending.put_in_place(course.root, course.path("release"))
