"""See that each quiz which a lecture calls for will work, and give it the lecture's problems."""

import posixpath
import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from nbformat import NotebookNode

from evalcourse.errors import CourseError
from evalcourse.paths import NOTEBOOKS
from evalcourse.quiz import FOLDER, read_questions
from evalcourse.staff.exams.practice import supplied_practice
from evalcourse.staff.release.notebooks import Files

CALL = re.compile(
    r"""^[^#\n]*?\bquiz\(\s*(?:lecture\s*=\s*)?(["'])([^"'\n]+)\1\s*\)""", re.MULTILINE
)


def practice_by_quiz(
    by_lecture: Files,
    notebooks: Mapping[str, NotebookNode],
    files: Files,
    warn: Callable[[str], None],
) -> Files:
    """`notebooks` and the `files` that lie with them are given by path in the work folder."""
    practice = dict.fromkeys(supplied_practice(), b"[]") | by_lecture
    unshown = {name for name in by_lecture if not (NOTEBOOKS / f"lectures/{name}.ipynb").exists()}
    for path, notebook in notebooks.items():
        lecture = PurePosixPath(path).stem
        code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        names = [
            name.removesuffix(".toml") for _, name in CALL.findall(code) if "evalcourse" in code
        ]
        if lecture in by_lecture and names and lecture not in names:
            practice[PurePosixPath(names[-1]).name] = by_lecture[lecture]
        unshown -= {lecture, *names} if names else set()
        for name in names:
            file = posixpath.normpath(f"{PurePosixPath(path).parent}/{name}.toml")
            if file in files:
                _refuse_faulty(file, files[file])
            elif not ((FOLDER / f"{name}.toml").is_file() or name in by_lecture):
                raise CourseError(
                    f"{path} shows the quiz {name!r}, but there is no {file}. Add that file, or "
                    "take the call out."
                )
    for lecture in sorted(unshown):
        why = f'which does not call `quiz`. Add a cell: quiz("{lecture}")'
        if lecture not in (PurePosixPath(path).stem for path in notebooks):
            why = "which is not in lectures/. Is the name mistyped?"
        warn(f"Warning: students get no practice at a problem for the lecture {lecture}, {why}")
    return practice


def _refuse_faulty(name: str, data: bytes) -> None:
    try:
        read_questions(name, data)
    except ValueError as error:
        raise CourseError(str(error)) from error
