"""Problems by hand: python -m tests.benchmarks.problems [keys] [marking] [speed]

keys     checks 500 exam draws of each problem against tests/problems/plain.py
marking  gives what invented answers earn, and how often a paper is taken for another
speed    times `exam` for 250 papers of five problems, and for 2,500
"""

import itertools
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import sklearn

from evalcourse.staff.course import init_course
from evalcourse.staff.exams.declarations import read_problems
from evalcourse.staff.exams.exam import Exam, open_exam
from evalcourse.staff.exams.making import make_exam
from evalcourse.staff.exams.marking import Number
from evalcourse.staff.exams.practice import as_data
from evalcourse.staff.exams.questions import questions
from evalcourse.staff.exams.scores import Scoring
from evalcourse.staff.exams.typed import Typed
from evalcourse.staff.grading.facts import TypedRow
from evalcourse.staff.grading.history import History
from evalcourse.staff.originals import PROBLEMS
from evalcourse.staff.submissions.identity import Identity
from tests.problems import plain
from tests.problems.exams import invented, share_followed

SUPPLIED = read_problems(PROBLEMS)
FIVE = ["knn", "cross_validation", "confusion", "auc", "rand_index"]


def draws(name, count, for_practice=False):
    stream = questions(SUPPLIED[name], "benchmark", for_practice=for_practice)
    return list(itertools.islice(stream, count))


def keys():
    sklearn.set_config(skip_parameter_validation=True)
    for name in SUPPLIED:
        practised = [as_data(each) for each in draws(name, 100, for_practice=True)]
        for numbers in map(as_data, draws(name, 500)):
            plain.check(name, numbers)
            assert numbers not in practised
        print(f"{name}: 500 agree")


def marking():
    rng, shares = np.random.default_rng(0), {}
    for name in SUPPLIED:
        drawn = draws(name, 200)
        assert share_followed(drawn, lambda q: [Number(0.0)] * len(q.answers)) == 0
        shares[name] = share_followed(drawn, lambda question: invented(question, rng))
    worst = max(shares, key=shares.get)
    print(f"By follow-through, zeros earn 0 and invented answers {np.mean([*shares.values()]):.0%}")
    print(f"The most is {shares[worst]:.0%}, in {worst}")

    for names in (FIVE, ["confusion", "auc"], ["confusion"]):
        exam = Exam("quiz", PROBLEMS, [SUPPLIED[name] for name in names], [])
        exam.add_papers([None] * 250, "benchmark")
        scoring, found = Scoring(exam), {"own": 0, "neighbour's": 0}
        for paper, whose in itertools.product(exam.papers, found):
            worked = paper if whose == "own" else exam.papers[paper.number - 2]
            # A student who has 70% of the parts right, and guesses the rest.
            guesses = [each for question in worked.questions for each in invented(question, rng)]
            pairs = zip(worked.answers, guesses, strict=True)
            cells = [f"{(a if rng.random() < 0.7 else guess).value:.3f}" for a, guess in pairs]
            row = TypedRow(str(paper.number), "someone", cells)
            score = scoring.score(Identity("someone", "", "folder"), Typed([row]), History())
            found[whose] += bool(score.findings)
        print(f"{len(exam.parts)} parts. Of 250, flagged, by the paper worked: {found}")


def speed():
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch:
        course, roster = init_course(Path(scratch, "course")), Path(scratch, "roster.csv")
        for count in (250, 2500):
            roster.write_text("id,name\n" + "".join(f"s{n},Student {n}\n" for n in range(count)))
            start, clock = time.process_time(), time.perf_counter()
            make_exam(course, f"for{count}", FIVE, roster)
            seconds[count], clock = time.process_time() - start, time.perf_counter() - clock
            papers = open_exam(course, f"for{count}").papers
            tables = {str((q.given, q.table)) for paper in papers for q in paper.questions}
            print(f"{count} students: {seconds[count]:.1f} s of CPU, {clock:.1f} s on the clock")
            print(f"  {len(tables)} different tables of {len(papers) * len(FIVE)}")
    print(f"Ratio: {seconds[2500] / seconds[250]:.1f}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["keys", "marking", "speed"]:
        {"keys": keys, "marking": marking, "speed": speed}[part]()
