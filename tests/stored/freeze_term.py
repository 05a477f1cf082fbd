"""Zip a course in mid-term: graded, resubmitted to, mended by sent files, and marked.

python -m tests.stored.freeze_term tests/stored/terms/NAME

It uses only the command line, so an earlier release can run it too. All the work is generated.
"""

import sys

import nbformat

from tests.staff.courses import (
    A1,
    UNGUARDED_SCALE,
    WRITTEN,
    command,
    hand_in,
    mark_by_hand,
    notebook,
    released_course,
)
from tests.staff.lms.samples import zipped
from tests.stored.zipping import zip_once


def saved(**answers):
    return nbformat.writes(notebook(**answers)).encode()


def freeze(folder):
    course = released_course(folder)
    wrong, absent = "def accuracy(a, b): return 0", "def accuracy(a, b): import absent"
    first = {
        "mended_101_11_a1_knn.ipynb": saved(accuracy=wrong),
        "unread_102_12_a1_knn.pdf": b"%PDF",
        "damaged_103_13_a1_knn.ipynb": b"{",
        "resubmits_LATE_104_14_a1_knn.ipynb": saved(),
        "doubted_105_15_a1_knn.ipynb": saved(accuracy=absent),
        "settled_106_16_a1_knn.ipynb": saved(accuracy=absent),
        "twice_107_17_a1_knn.ipynb": saved(accuracy=wrong),
        "twice_107_18_a1_knn-1.ipynb": saved(min_max_scale=UNGUARDED_SCALE),
        "document_108_19_a1_knn.ipynb": saved(**{WRITTEN: "YOUR ANSWER HERE"}),
        "document_108_20_answers.pdf": b"%PDF",
    }
    second = {name: data for name, data in first.items() if not name.startswith("resubmits")}
    second["resubmits_LATE_104_30_a1_knn.ipynb"] = saved(**{WRITTEN: "Second thoughts."})
    mail = {"canvas-101.ipynb": saved(), "canvas-102.ipynb": saved(accuracy=wrong)}
    hand_in(folder, {"first.zip": zipped(first), "second.zip": zipped(second)})

    command("evalcourse", "grade", A1, folder / "first.zip", cwd=course.root)
    mark_by_hand(course, "canvas-104", 1, "Say more.")
    command("evalcourse", "grade", A1, folder / "second.zip", cwd=course.root)
    command("evalcourse", "grade", A1, hand_in(folder / "mail", mail), cwd=course.root)
    mark_by_hand(course, "canvas-101", 2.5, "Say which feature.")
    mark_by_hand(course, "canvas-106", 1, cell="check_accuracy")
    command("evalcourse", "grade", A1, folder / "mail", cwd=course.root)
    (course.root / "student-edition.zip").unlink()  # large, and nothing reads it back


if __name__ == "__main__":
    zip_once(sys.argv[1], freeze)
