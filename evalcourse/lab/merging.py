"""Carry a student's answers and cells over to a new version of their notebook."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from evalcourse.lab.manifest import Cell, cell_digest

NOTE = "course-update"  # the id of the cell that tells the student

Notebook = dict[str, Any]


@dataclass
class Merged:
    notebook: Notebook
    news: list[str] = field(default_factory=list)  # what the student should know, in Markdown


def read_notebook(data: bytes) -> Notebook | None:
    """The notebook, if it is one that can be merged."""
    try:
        notebook = json.loads(data)
        for cell in notebook["cells"]:
            cell_digest(cell), _name(cell)
        return notebook if isinstance(notebook["metadata"], dict) else None
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def fingerprint(cell: Cell) -> str:
    """Equal only for the same cell with the same content."""
    return f"{_name(cell)}:{cell_digest(cell)}"


def answer_names(notebook: Notebook) -> set[str]:
    return {_name(cell) for cell in notebook["cells"] if _is_answer(cell)}


def merge(mine: Notebook, new: Notebook, delivered: Collection[str]) -> Merged | None:
    """Put the student's work into `new`. None if the two have no cell in common.

    `delivered` has the fingerprint of every cell that the course gave them before. With no
    manifest, or an old one, it is empty: then prose and locked cells count as the course's.
    """
    partners = _pair_up(mine["cells"], new["cells"])
    if not partners:
        return None
    kernel = {key: value for key, value in mine["metadata"].items() if key == "kernelspec"}
    merged = Merged(new | {"metadata": mine["metadata"] | new["metadata"] | kernel})
    # Each new cell starts a run. A cell of the student's own stays after the one that it followed.
    runs = [[cell] for cell in new["cells"]]
    opening: list[Cell] = []
    current = opening
    for at, cell in enumerate(mine["cells"]):
        if at in partners:
            current = runs[partners[at]]
            current[:] = _merge_cell(cell, current[0], delivered, merged.news)
        elif fingerprint(cell) not in delivered and (delivered or not _is_locked(cell)):
            current.append(_as_own(cell))
    merged.news[:0] = [
        f"`{_name(cell)}` is new: look for {_place(new['cells'], at)}."
        for at, cell in enumerate(new["cells"])
        if _is_answer(cell) and at not in partners.values()
    ]
    merged.notebook["cells"] = _with_unique_ids([*opening, *(cell for run in runs for cell in run)])
    return merged


def note(news: list[str], copy: str) -> Cell:
    lines = [
        "**The course has corrected this notebook.** Your answers and cells are still here.",
        "",
        *(f"- {item}" for item in news),
        "",
        f"Run it again from the top. The version that you had is `{copy}` in your work folder. "
        "You may delete this note.",
    ]
    return {"cell_type": "markdown", "id": NOTE, "metadata": {}, "source": "\n".join(lines)}


def _pair_up(mine: list[Cell], new: list[Cell]) -> dict[int, int]:
    """For each cell of the student's that is one of the course's, its place in the new notebook."""
    partners: dict[int, int] = {}
    for key in (lambda cell: cell.get("id"), _name, cell_digest):  # a pasted cell gets a new id
        free = {key(cell): at for at, cell in enumerate(new) if at not in partners.values()}
        for at, cell in enumerate(mine):
            if at not in partners and key(cell) and key(cell) in free:
                partners[at] = free.pop(key(cell))
    return partners


def _merge_cell(mine: Cell, new: Cell, delivered: Collection[str], news: list[str]) -> list[Cell]:
    new = new | {"metadata": _as_own(mine)["metadata"] | new["metadata"]}
    kept = mine | {key: new[key] for key in ("id", "metadata") if key in new}
    if cell_digest(mine) == cell_digest(new):
        return [kept]
    if delivered:
        edited = fingerprint(mine) not in delivered
        corrected = fingerprint(new) not in delivered or not edited
    else:  # nbgrader's checksum is that of the cell as it was released
        checksums = [_marks(cell).get("checksum") for cell in (mine, new)]
        is_prose = mine["cell_type"] == "markdown" and not _is_answer(new)
        corrected = checksums[0] != checksums[1] if all(checksums) else is_prose
        edited = not (corrected and (is_prose or _is_locked(new)))
    if not corrected:
        return [kept]
    if not edited:
        heading = re.match(r"#+ (.+)", "".join(new["source"]))
        if heading and new["cell_type"] == "markdown" and _is_locked(new):
            news.append(f"Read “{heading[1]}” again: its text has changed.")
        return [new]
    if _is_answer(new):
        start = "".join(f"\n      {line}" for line in "".join(new["source"]).splitlines())
        news.append(f"Compare your `{_name(new)}` with how that cell now starts:\n{start}\n")
        return [kept]
    news.append(f"You had changed the cell `{_name(new)}`. Yours is just below the new one.")
    return [new, _as_own(mine)]


def _as_own(cell: Cell) -> Cell:
    """Without the course's marks, so that the student can edit it and no grader looks for it."""
    marks = ("nbgrader", "editable", "deletable")
    own = cell | {"metadata": {k: v for k, v in cell["metadata"].items() if k not in marks}}
    return own | {"id": "your-note"} if cell.get("id") == NOTE else own


def _with_unique_ids(cells: list[Cell]) -> list[Cell]:
    if not any("id" in cell for cell in cells):
        return cells
    seen: set[str] = set()
    for at, cell in enumerate(cells):
        while not cell.get("id") or cell["id"] in seen:
            cells[at] = cell = cell | {"id": f"yours-{at}-{cell.get('id', '')}"[:64]}
        seen.add(cell["id"])
    return cells


def _place(cells: list[Cell], at: int) -> str:
    lines = [
        line
        for cell in cells[:at]
        if cell["cell_type"] == "markdown"
        for line in "".join(cell["source"]).splitlines()
    ]
    headings = [line.strip("# ") for line in lines if line.startswith("#")]
    return f"it under “{headings[-1]}”" if headings else "its cell"


def _marks(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def _name(cell: Cell) -> str:
    return str(_marks(cell).get("grade_id") or cell.get("id", ""))


def _is_answer(cell: Cell) -> bool:
    return bool(_marks(cell).get("solution"))


def _is_locked(cell: Cell) -> bool:
    return bool(_marks(cell).get("locked"))
