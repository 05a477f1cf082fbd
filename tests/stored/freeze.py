"""Zip a graded course and a half-done work folder, as this version stores them.

python -m tests.stored.freeze NAME

The submissions and the TA's mark are generated.
"""

import sys
from pathlib import Path

from evalcourse.lab.workfolder import update_work_folder
from evalcourse.staff.commands.steps import grade as grade_class
from tests.staff.courses import (
    A1,
    UNGUARDED_SCALE,
    blank_notebook,
    hand_in,
    mark_by_hand,
    notebook,
    position,
    released_course,
)
from tests.stored.zipping import zip_once


def freeze(folder):
    course = released_course(folder)
    submissions = {
        "right": notebook(),
        "partly": notebook(min_max_scale=UNGUARDED_SCALE),
        "damaged": b"{",
    }
    grade_class(course, A1, hand_in(folder / "download", submissions))
    mark_by_hand(course, "partly", 2.5, "Say which feature.")
    grade_class(course, A1, folder / "download")
    (course.root / "student-edition.zip").unlink()  # large, and nothing reads it back

    update_work_folder(course.path("release"), folder / "work")
    half_done = blank_notebook()
    half_done.cells[position(half_done, "min_max_scale")].source = UNGUARDED_SCALE
    hand_in(folder / "work" / A1, {A1: half_done})


if __name__ == "__main__":
    zip_once(Path(__file__).with_name(sys.argv[1]), freeze)
