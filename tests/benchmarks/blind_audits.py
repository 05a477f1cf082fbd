"""Grade answers to a8 and a9 that were written with no sight of their data or scoring.

python -m tests.benchmarks.blind_audits [--seeds 20] [--jobs N]
"""

import functools

from evalcourse.staff.assignment.source import define_functions
from tests.benchmarks.blind_audit_answers import SOUND, UNSOUND
from tests.benchmarks.verdicts import Answer, assignment_of, main
from tests.solutions.support import source


@functools.cache
def answers():
    return [
        Answer(exercise, description, labelled is SOUND, defined(exercise, code))
        for labelled in (SOUND, UNSOUND)
        for exercise, codes in labelled.items()
        for description, code in codes.items()
    ]


def defined(exercise, code):
    assignment = source(assignment_of(exercise))
    names = define_functions(assignment.released, assignment.folder)
    exec(code, names)
    return names[exercise]


if __name__ == "__main__":
    main(answers, __doc__)
