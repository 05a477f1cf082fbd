"""`evalcourse update`: bring a course up to the installed package, and keep every edit."""

import contextlib
import shutil
import tempfile
from pathlib import Path

from evalcourse.checks.key import SUFFIX
from evalcourse.errors import CourseError
from evalcourse.lab.manifest import MANIFEST
from evalcourse.lab.updating import holds, write_numbered
from evalcourse.staff.assignment.changes import refuse_unreleased_changes
from evalcourse.staff.assignment.proof import prove, refuse_new_cells
from evalcourse.staff.assignment.source import SOLUTIONS, assignment_names, load_assignment
from evalcourse.staff.course import Course
from evalcourse.staff.originals import deliver, originals


def update_course(course: Course) -> list[str]:
    """Return what there is to tell, line by line."""
    source = course.folders.source_directory
    files, held = originals(source), []
    with course.locked():
        for name in assignment_names(SOLUTIONS):
            parts = (f"{source}/{name}.py", f"{source}/{name}/")
            own = {path: data for path, data in files.items() if path.startswith(parts)}
            if reason := _reason_to_hold_back(course, name, own):
                files = {path: data for path, data in files.items() if path not in own}
                beside = [
                    write_numbered(course.root / path, data, ".new").name
                    for path, data in own.items()
                    if not holds(course.root / path, data)
                ]
                held.append(
                    f"Kept {name}, {reason}. The new version is beside it: {', '.join(beside)}"
                )
        changes = deliver(files, course.root)
    lines = [f"Added {name}" for name in changes.added]
    lines += [f"Updated {name}" for name in changes.updated]
    lines += [
        f"Kept your {name}. The new version is beside it: {new}"
        for name, new in changes.beside.items()
    ]
    for name in assignment_names(course.source_folder):
        if course.path("release", name).exists() and name in {
            Path(n).stem for n in changes.updated
        }:
            held.append(f"{name} is out already. Before you grade it: evalcourse release {name}")
    if changes.added or changes.updated:
        held.append("Students get these changes when you release again.")
    return lines + held or ["The course is up to date."]


def _reason_to_hold_back(course: Course, name: str, files: dict[str, bytes]) -> str:
    """Try an assignment's update on a copy: its files must fit each other, and its release."""
    source = course.folders.source_directory
    with tempfile.TemporaryDirectory() as scratch, course.gradebook() as gradebook:
        copy = Path(scratch)
        (copy / source).mkdir(parents=True)
        for path in (MANIFEST, f"{source}/{name}.py", f"{source}/{name}"):
            with contextlib.suppress(FileNotFoundError):
                (shutil.copytree if (course.root / path).is_dir() else shutil.copy)(
                    course.root / path, copy / path
                )
        changes = deliver(files, copy)
        graded = any(each.name == name and each.submissions for each in gradebook.assignments)
        is_out = graded or (course.path("release", name) / f"{name}{SUFFIX}").exists()
        mixed = not all(holds(copy / path, data) for path, data in files.items())
        if not (changes.added or changes.updated) or not (is_out or mixed):
            return ""
        try:
            assignment = load_assignment(copy / source, name, course.seed, course.config)
            if mixed:
                prove(assignment)
        except CourseError:
            return "since your edits do not fit the new version of its other file"
        try:
            if is_out:
                refuse_new_cells(assignment, gradebook)
                refuse_unreleased_changes(assignment, course.path("release", name))
        except CourseError:
            state = "has grades" if graded else "is out"
            return f"since it {state}, and the new version has other cases, points or cells"
    return ""
