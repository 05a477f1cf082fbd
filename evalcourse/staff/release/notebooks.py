"""The notebooks of a student's work folder, made to fit what the course holds."""

import copy
import json
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from evalcourse.checks.key import SUFFIX
from evalcourse.errors import CourseError
from evalcourse.lab.workfolder import INDEX, visible_files
from evalcourse.staff.assignment.source import is_litter, is_new_version
from evalcourse.staff.release.contents import follow_in_glossary, follow_in_index, list_solutions
from evalcourse.staff.release.links import LINK, target_of, unlink_dead
from evalcourse.staff.used_files import used_by

Files = dict[str, bytes]  # by path, written with forward slashes

GLOSSARY = "glossary.ipynb"
STEPS = ("lectures/", "assignments/")


def lecture_files(folder: Path) -> Files:
    """The lectures and all that lies with them, by path in the work folder."""
    return {
        f"lectures/{name}": (folder / name).read_bytes()
        for name in visible_files(folder)
        if not (is_litter(Path(name)) or is_new_version(folder / name))
    }


def fitted(
    supplied: Path, files: Files, to_come: Collection[str], report: Callable[[str], None]
) -> Files:
    """Add the index and glossary to a work folder's `files`, and mend the notebooks' links.

    `supplied` holds the package's own notebooks, and `to_come` names the unreleased assignments.
    """
    files = files | {
        name: (supplied / name).read_bytes()
        for name in (INDEX, GLOSSARY)
        if (supplied / name).is_file()
    }
    notebooks = {name: read(name, data) for name, data in files.items() if is_course_text(name)}
    for name in _unused_lecture_files(files, notebooks):
        del files[name]
        report(
            f"Left out: {name}, which no lecture uses. If students should have it, link to it "
            "from a lecture, or give its name in quotes in a lecture's code."
        )
    as_read = copy.deepcopy(notebooks)
    coming = {f"assignments/{name}/{name}.ipynb" for name in to_come}
    if INDEX in notebooks:
        steps = {name: notebook for name, notebook in notebooks.items() if name.startswith(STEPS)}
        follow_in_index(notebooks[INDEX], steps, coming)
        list_solutions(
            notebooks[INDEX], [name for name in notebooks if name.startswith("solutions/")]
        )
    if GLOSSARY in notebooks:
        follow_in_glossary(notebooks[GLOSSARY], files)

    def why_missing(name: str, target: str) -> str:
        if target in coming:
            return "not yet released"
        if not (supplied / target).is_file():
            report(f"Warning: {name} links to {target}, which is not in the zip. The link is cut.")
        return "not in this course"

    for name, notebook in notebooks.items():
        unlink_dead(name, notebook, files, why_missing)
        if not name.startswith("assignments/"):
            _clear_outputs(notebook)
        elif notebook == as_read[name]:
            continue  # it stays the very file that is in release/
        files[name] = f"{nbformat.writes(notebook)}\n".encode()
    return files


def _unused_lecture_files(files: Files, notebooks: Mapping[str, NotebookNode]) -> list[str]:
    beside = {
        name.removeprefix("lectures/"): data
        for name, data in files.items()
        if name.startswith("lectures/") and name not in notebooks
    }
    used: set[str] = set()
    for name, notebook in notebooks.items():
        code = code_of(notebook)
        if beside and (name.startswith("lectures/") or "../lectures/" in code):
            used |= used_by(code, beside).keys()
    # A link to any other folder asks for all that is in it.
    linked = linked_from(notebooks) - {"lectures", ".", ""}
    unused = (f"lectures/{name}" for name in beside if name not in used)
    return [name for name in unused if not any(f"{name}/".startswith(f"{to}/") for to in linked)]


def code_of(notebook: NotebookNode) -> str:
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def linked_from(notebooks: Mapping[str, NotebookNode]) -> set[str]:
    """The paths in the work folder that the notebooks' text links to."""
    return {
        target_of(link, name)
        for name, notebook in notebooks.items()
        for cell in notebook.cells
        if cell.cell_type == "markdown"
        for link in LINK.finditer(cell.source)
    }


def missing_lectures(name: str, files: Files, notebooks: Collection[str]) -> list[str]:
    """Those that an assignment's exercises name, or that its "Before you start" gives by number."""
    present = {Path(path).stem for path in notebooks}
    named = {key["lecture"] for key in json.loads(files[name + SUFFIX])["exercises"]} - {""}
    advice = re.search(r"Before you start:\*\*([^*.]*)", files[f"{name}.ipynb"].decode())
    numbered = set(re.findall(r"\b\d\d\b", advice[1] if advice else ""))
    return sorted((named - present) | (numbered - {stem[:2] for stem in present | named}))


def read(name: str, data: bytes) -> NotebookNode:
    try:
        return nbformat.reads(data.decode("utf-8-sig"), as_version=4)
    except Exception as error:  # nbformat raises many kinds
        raise CourseError(
            f"{name} is not a notebook ({error}). Restore it or delete it."
        ) from error


def is_course_text(name: str) -> bool:
    path = Path(name)
    is_extra = name.startswith("assignments/") and path.stem != path.parent.name
    return path.suffix == ".ipynb" and not is_extra


def _clear_outputs(notebook: NotebookNode) -> None:
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
