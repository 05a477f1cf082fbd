"""Whatever passes `check` runs in the analysis. `benchmarks/right_answers.py` tries every form."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from tests.solutions.support import reference, run_with, source, visible_verdict


def rebuilt(result, sequence, number=lambda x: x, mapping=dict):
    if isinstance(result, dict):
        return mapping({label: number(item) for label, item in result.items()})
    if isinstance(result, list | tuple | np.ndarray):
        items = result.tolist() if isinstance(result, np.ndarray) else result
        return sequence([rebuilt(item, sequence, number) for item in items])
    return number(result)


def exact(x):
    return Fraction(x) if isinstance(x, float) and np.isfinite(x) else x


def with_pandas(result):
    if isinstance(result, np.ndarray):
        return pd.Series(result) if result.ndim == 1 else pd.DataFrame(result)
    return pd.Series(result) if isinstance(result, dict) else rebuilt(result, tuple)


FORMS = {
    "lists": lambda result: rebuilt(result, list),
    "generators of fractions": lambda result: rebuilt(result, iter, exact),
    "pandas": with_pandas,
    "tuples": lambda result: rebuilt(result, tuple),
    "matrices": lambda r: np.matrix(r) if isinstance(r, np.ndarray) and r.ndim == 2 else r,
}


def run_in_form(assignment, form):
    answers = {}
    for name in source(assignment).exercises:
        right = reference(assignment, name)
        answers[name] = lambda *arguments, right=right: FORMS[form](right(*arguments))
        assert visible_verdict(assignment, name, answers[name]).state == "right", name
    analyses = sum("@evalcourse.analysis" in c.source for c in source(assignment).notebook.cells)
    assert run_with(assignment, answers)["analyses ended"] == analyses > 0


@pytest.mark.parametrize(
    ("assignment", "form"),
    [("a1_knn", "lists"), ("a1_knn", "generators of fractions"), ("a1_knn", "pandas")],
)
def test_a_right_answer_in_another_form_runs_in_the_analysis(assignment, form):
    run_in_form(assignment, form)
