"""Zip a course in the middle of marking, with a marker's file that is not yet taken in.

python -m tests.stored.freeze_marked tests/stored/marked/NAME

It uses only the command line, so an earlier release can run it too. All the work is generated.
"""

import re
import sys
from datetime import datetime, timedelta

from evalcourse.staff.course import open_course
from tests.staff.courses import A1, hand_in, mark_by_hand, released_course, run
from tests.staff.lms.samples import zipped
from tests.staff.marking.support import Marker, written
from tests.stored.zipping import zip_once

NAMES = [
    *("ticked", "reworded", "disputed", "twice", "settled", "overruled", "changed", "kept"),
    *("chosen", "removed", "extended", "late", "waiting", "unlogged"),
]


def attempt(name, day, text=""):
    return {f"HW_{name}_attempt_2026-10-{day}-09-00-00_a.ipynb": written(f"{text}Of {name}.")}


def freeze(folder):
    course = released_course(folder)
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    course = open_course(course.root)

    def grade(file, *attempts):
        hand_in(folder, {file: zipped({k: v for each in attempts for k, v in each.items()})})
        run(course, "grade", A1, folder / file)

    def settle(student):
        [finding] = re.findall(r"Finding (\w+):", run(course, "attempts", A1, student))
        run(course, "settle", A1, student, finding)

    grade("first.zip", *(attempt(name, 12 if name in NAMES[10:12] else 10) for name in NAMES))
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(A1, duedate=datetime(2026, 10, 11, 20))
        gradebook.find_submission(A1, "extended").extension = timedelta(days=1)
        gradebook.db.commit()
    first, second, third = Marker(course), Marker(course), Marker(course)
    for student in ("twice", "settled"):
        mark_by_hand(course, student, 2, "From Formgrader.")
    for name in NAMES[:-2]:
        first.mark(f"Of {name}", [1, 3] if name == "reworded" else [0, 3], comment=f"For {name}.")
    second.mark("Of disputed", score=3).set_points(3, 0.75)
    run(course, "mark", A1, first.file(), second.file())
    settle("settled")
    mark_by_hand(course, "overruled", 3, "Better than it looks.")
    mark_by_hand(course, "overruled", 1, cell="check_accuracy", extra=0.5)
    grade("second.zip", *(attempt(name, 11, "New. ") for name in NAMES[6:10]))
    settle("kept")
    run(course, "attempts", A1, "chosen", "--choose", 1)
    run(course, "attempts", A1, "removed", "--remove", "2")
    source = course.source_folder / A1 / f"{A1}.ipynb"
    source.write_bytes(source.read_bytes().replace(b"Says that its far wider", b"Its wider"))
    run(course, "grade", A1)
    third.mark("Of waiting", [0, 1]).file().rename(folder / "handed-back.json")
    for path in [*folder.glob("marks-*.json"), course.root / "student-edition.zip"]:
        path.unlink()


if __name__ == "__main__":
    zip_once(sys.argv[1], freeze)
