"""Zip a course with an exam that is half typed in.

python -m tests.stored.freeze_exam tests/stored/exams/NAME

The students and their answers are generated.
"""

import sys

from tests.staff.courses import run, unreleased_course
from tests.stored.zipping import zip_once


def freeze(folder):
    course = unreleased_course(folder / "course")
    (folder / "roster.csv").write_text("id,name\n1,Gen One\n2,Gen Two\n3,Gen Three\n")
    run(course, "exam", "quiz", "--problems", "confusion,auc", "--roster", folder / "roster.csv")
    exam = course.root / "exams" / "quiz"
    header, right, slip, *_ = (exam / "key.csv").read_text(encoding="utf-8").splitlines()
    slip = slip.rpartition(",")[0] + ",0"
    (folder / "typed.csv").write_text("\n".join([header, right, slip]), encoding="utf-8")
    run(course, "grade", "quiz", folder / "typed.csv")
    run(course, "adjust", "quiz", "2", "--points", "Q2d=0.5", "--reason", "Right method")
    for path in exam.glob("*.pdf"):  # large, and nothing reads them back
        path.unlink()


if __name__ == "__main__":
    zip_once(sys.argv[1], freeze)
