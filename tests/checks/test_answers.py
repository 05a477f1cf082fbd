"""A student's own names: which version of an answer counts, and that our cells leave them alone."""

import shutil
import sys

import pytest

from evalcourse.paths import NOTEBOOKS
from tests.checks.shells import students_shell

RIGHT = "def accuracy(a, b):\n    return np.mean(a == b)"
WRONG = "def accuracy(a, b):\n    return np.mean(a != b)"
ANALYSIS = """import evalcourse
@evalcourse.analysis
def table(accuracy):
    import numpy as np
    value = max(accuracy(np.array([1, 2]), np.array([1, 3])), 0)
    print("analysis:", value)
    return {"value": value}
"""


@pytest.fixture
def run(tmp_path):
    shutil.copy(NOTEBOOKS / "assignments" / "a1_knn" / "a1_knn.checks.json", tmp_path)
    with students_shell(tmp_path) as run:
        run("import numpy as np\nfrom evalcourse import check, hint, progress, ready")
        yield run


@pytest.mark.parametrize(
    "cells",
    [
        [RIGHT, "check(accuracy)", "accuracy = accuracy(np.ones(2), np.ones(2))"],
        [RIGHT, "from sklearn.metrics import accuracy_score as accuracy"],
        [f"{RIGHT}\naccuracy = 0.5"],
        [RIGHT, "def accuracy(a, b):\n    raise NotImplementedError()"],
    ],
)
def test_an_answer_outlives_what_takes_its_name_and_the_student_is_told(run, cells):
    for cell in cells:
        run(cell)
    for shown in (run("progress()"), run("check(accuracy)")):
        assert "✓ accuracy" in shown and "The name `accuracy` was replaced" in shown
    assert "analysis: 0.5" in run(ANALYSIS)
    assert "name" in run("assert not ready(accuracy)")


def test_a_helper_that_is_replaced_later_counts_as_it_was_at_the_check(run):
    run("def share(a): return sum(a) / len(a)\ndef accuracy(a, b): return share(a == b)")
    run("check(accuracy)")
    run("share = sum = 0")
    shown = run("progress()")
    assert shown.startswith("2 of 12") and "counts as it was at its check" in shown
    assert "analysis: 0.5" in run(ANALYSIS)
    assert run.names["share"] == run.names["sum"] == 0


def test_a_cell_that_was_edited_counts_as_it_is_now(run):
    run(RIGHT, "answer")
    run("check(accuracy)", "check")
    run(WRONG, "answer")
    assert run("progress()").startswith("0 of 12")


def test_an_analysis_neither_reads_nor_changes_the_students_names(run):
    assert "waiting for `accuracy`" in run(ANALYSIS)
    run(RIGHT)
    run("value = table = max = 'mine'")
    assert "analysis: 0.5" in run(ANALYSIS)
    assert [run.names[name] for name in ("value", "table", "max")] == ["mine"] * 3
    assert run("@evalcourse.analysis\ndef more(value): print(value)") == "0.5\n"
    assert "needs `other` from an analysis" in run("@evalcourse.analysis\ndef more(other): ...")


def test_a_small_mistake_does_not_hide_the_analysis(run):
    run(WRONG)
    assert "waiting for `accuracy`" in run(ANALYSIS)
    run("def accuracy(a, b):\n    return round(np.mean(a == b), 4)")
    shown = run(ANALYSIS)
    assert "`accuracy`, where `check` still fails" in shown and "analysis: 0.5" in shown
    assert run("@evalcourse.analysis\ndef fails(accuracy): 1 / 0").startswith(
        "This cell is waiting"
    )
    run(RIGHT)
    assert run(ANALYSIS) == "analysis: 0.5\n"


def test_an_analysis_can_call_compiled_code_that_imports(run):
    body = "import time; print(time.strptime('2027', '%Y').tm_year)"
    assert run(f"import evalcourse\n@evalcourse.analysis\ndef year(): {body}") == "2027\n"


def test_a_hint_needs_no_definition(run):
    assert "Hint 1 of 2" in run("hint(pairwise_distances)")
    assert "is not an exercise" in run("hint(pairwise_distance)")


def test_a_module_of_the_students_must_be_handed_in(run, tmp_path):
    run(RIGHT)
    (tmp_path / "own_helpers.py").write_text("def share(a): return a.mean()", encoding="utf-8")
    assert "hand it in" not in run("check(accuracy)")
    run("from own_helpers import share\ndef accuracy(a, b): return share(a == b)")
    for shown in (run("check(accuracy)"), run("progress()")):
        assert "imports `own_helpers.py`" in shown and "hand it in" in shown
    del sys.modules["own_helpers"]


def test_a_function_that_calls_a_failing_one_is_told_so(run):
    run("def pairwise_distances(A, B, metric): return -np.linalg.norm(A[:, None] - B, axis=2)")
    run("def nearest(A, B): return pairwise_distances(A, B, 'euclidean').argmin(axis=1)")
    run("def knn_predict(X, y, X_test, k): return y[nearest(X_test, X)]")
    assert "fix `pairwise_distances` first" in run("check(knn_predict)")
    assert "fix `pairwise_distances` first" in run("progress()")
    run("def knn_predict(X, y, X_test, k): return y[:1]")
    assert "its own check" not in run("check(knn_predict)")
