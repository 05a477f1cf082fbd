"""The checks of a source notebook, which has declarations in place of a check file."""

import contextlib
import functools
import io
import threading
from pathlib import Path

from evalcourse.checks.key import Key
from evalcourse.errors import CourseError
from evalcourse.staff.assignment.examples import refuse_wrong_examples
from evalcourse.staff.assignment.source import load_assignment

_reading = threading.Lock()


def draft_keys(folder: Path) -> dict[str, Key]:
    """The keys as the files on disk now give them. The saved solutions are the references."""
    if not _reading.acquire(blocking=False):  # reading runs the cells, and one may call `hint`
        raise CourseError("The checks are being prepared.")
    try:
        paths = (folder / f"{folder.name}.ipynb", folder.parent / f"{folder.name}.py")
        return _keys(folder, *(path.read_bytes() for path in paths))
    except CourseError as error:
        raise CourseError(
            f"{error}\nThe checks read the saved notebook: save it, then run this cell again."
        ) from error
    finally:
        _reading.release()


@functools.lru_cache(maxsize=1)
def _keys(folder: Path, *contents: bytes) -> dict[str, Key]:
    with contextlib.redirect_stdout(io.StringIO()):
        assignment = load_assignment(folder.parent, folder.name, seed="")
        for exercise in assignment.exercises.values():
            refuse_wrong_examples(exercise)
        return {key.name: key for key in assignment.keys_with_pairs}
