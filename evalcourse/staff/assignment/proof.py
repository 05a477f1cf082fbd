"""Prove an assignment fit to release: right answers pass, wrong ones fail, and nothing leaks."""

from pathlib import Path
from urllib.parse import unquote

from nbgrader import utils
from nbgrader.api import Gradebook, MissingEntry

from evalcourse.checks.judge import judge
from evalcourse.checks.key import SUFFIX
from evalcourse.checks.large import INPUTS_SUFFIX
from evalcourse.checks.observe import observe
from evalcourse.errors import CourseError
from evalcourse.staff.assignment.cells import refuse_faulty_cells
from evalcourse.staff.assignment.examples import refuse_wrong_examples
from evalcourse.staff.assignment.leaks import course_secrets, refuse_leaks
from evalcourse.staff.assignment.mistakes import prove_mistakes, prove_pairs
from evalcourse.staff.assignment.source import (
    Assignment,
    define_functions,
    grade_id,
    is_litter,
    is_new_version,
)
from evalcourse.staff.used_files import used_by

OWN_FILES = (".ipynb", SUFFIX, INPUTS_SUFFIX)


def prove(assignment: Assignment) -> Assignment:
    assignment.hidden  # noqa: B018  (drawing the cases refuses a reference that fails on any)
    refuse_faulty_cells(assignment)
    _needs_no_stray_file(assignment)
    stubs = define_functions(assignment.released, assignment.folder)
    for key in assignment.keys.values():
        outcomes = observe(stubs[key.name], [case.arguments for case in key.cases], key.libraries)
        if points := judge(key, outcomes).points(key):
            raise CourseError(
                f"The stub of {key.name} earns {points:g} points. "
                "Move all of the solution between BEGIN SOLUTION and END SOLUTION."
            )
        prove_mistakes(assignment, key)
        refuse_wrong_examples(assignment.exercises[key.name])
    prove_pairs(assignment)
    secrets = course_secrets(assignment.folder.parent, assignment.seed)
    for name, data in assignment.student_files().items():
        refuse_leaks(name, data, secrets)
    return assignment


def refuse_new_cells(assignment: Assignment, gradebook: Gradebook) -> None:
    """nbgrader refuses this too, but only once it has deleted the earlier release."""
    try:
        notebook = gradebook.find_notebook(assignment.name, assignment.name)
    except MissingEntry:
        return
    recorded = {cell.name for cell in notebook.source_cells}
    kinds = (utils.is_grade, utils.is_solution, utils.is_locked, utils.is_task)
    cells = {grade_id(c) for c in assignment.template.cells if any(is_a(c) for is_a in kinds)}
    if notebook.submissions and cells != recorded:
        raise CourseError(
            f"{assignment.name} has graded submissions, so nbgrader cannot add or remove its cells "
            f"({', '.join(sorted(map(str, cells ^ recorded)))}). Undo that change, or put the new "
            "exercise in a new assignment."
        )


def stray_files(assignment: Assignment) -> list[Path]:
    """What lies in an assignment's folder, and is not declared for students."""
    own = [assignment.name + end for end in OWN_FILES]
    declared = {assignment.folder / name for name in (*own, *assignment.files)}
    return [
        path
        for path in sorted(set(assignment.folder.rglob("*")) - declared)
        if path.is_file() and not is_litter(path.relative_to(assignment.folder))
        if not is_new_version(path)
    ]


def how_to_ship(assignment: Assignment, path: Path) -> str:
    name = path.relative_to(assignment.folder).as_posix()
    if path.suffix == ".ipynb" and path.stem.startswith(assignment.name):
        return "If it is a copy with the solutions, move it out of this folder."
    return f"If students should have it, list it in {assignment.name}.py: FILES = [{name!r}]"


def _needs_no_stray_file(assignment: Assignment) -> None:
    strays = {p.relative_to(assignment.folder).as_posix(): p for p in stray_files(assignment)}
    text = "\n".join(cell.source for cell in assignment.released.cells)
    used = used_by(text, {name: path.read_bytes() for name, path in strays.items()})
    for name, path in strays.items():
        if name in used or f"]({name})" in unquote(text):
            raise CourseError(
                f"{assignment.name} uses {path}, which students would not get. "
                f"{how_to_ship(assignment, path)}"
            )
