"""a10_regression: its references, its diagnoses, and what its prose says of the analysis."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from tests.solutions.support import (
    other_answers,
    reference,
    right_answers,
    run_source,
    run_with,
    source,
    visible_verdict,
)

NAME, EXAMPLE = "a10_regression", "better_mae_worse_rmse"
quick = settings(derandomize=True, database=None, deadline=None, max_examples=30)

value = st.integers(-12, 12).map(lambda quarters: quarters / 4)  # few, so that ties are common
share = st.integers(1, 15).map(lambda sixteenths: sixteenths / 16)


def columns(row):
    return st.lists(row, min_size=1, max_size=12).map(lambda rows: tuple(np.transpose(rows)))


def followed_by(first, *others):
    return st.tuples(first, *others).map(lambda drawn: (*drawn[0], *drawn[1:]))


predictions = columns(st.tuples(value, value))
VALID_INPUTS = {
    "mae": predictions,
    "rmse": predictions,
    "r_squared": predictions.filter(lambda rows: np.ptp(rows[0]) > 0),
    "pinball_loss": followed_by(predictions, share),
    "conformal_interval": followed_by(predictions, columns(st.tuples(value)).map(np.ravel), share),
    "coverage": columns(st.tuples(value, value, value).map(lambda r: (r[0], *sorted(r[1:])))),
}


@quick
@given(VALID_INPUTS["r_squared"], share)
def test_the_measures_agree_with_scikit_learn(rows, q):
    ours = [reference(NAME, name)(*rows) for name in ("mae", "rmse", "r_squared")]
    theirs = metrics.mean_absolute_error, metrics.root_mean_squared_error, metrics.r2_score
    assert ours == pytest.approx([measure(*rows) for measure in theirs])
    pinball = reference(NAME, "pinball_loss")(*rows, q)
    assert pinball == pytest.approx(metrics.mean_pinball_loss(*rows, alpha=q))


@pytest.mark.parametrize("level", [0.5, 0.7, 0.75, 0.9, 0.95])
@pytest.mark.parametrize("rows", [2, 8, 13, 41])
def test_each_row_in_turn_as_the_new_one_is_covered_at_the_level_and_no_more(rows, level):
    interval, coverage = reference(NAME, "conformal_interval"), reference(NAME, "coverage")
    y, predicted = np.random.default_rng(rows).standard_t(2, size=(2, rows))
    ends = [
        interval(np.delete(y, new), np.delete(predicted, new), predicted[[new]], level)
        for new in range(rows)
    ]
    assert level <= coverage(y, *np.hstack(ends)) < level + 1 / rows


def test_no_case_lets_a_floats_error_change_the_rank():
    rng = np.random.default_rng(0)
    for generator in source(NAME).exercises["conformal_interval"]._generators.values():
        for y_cal, _, _, level in generator(rng):
            n = len(y_cal)
            spellings = [(n + 1) * level, n * level + level, (n + 1) * (1 - (1 - level))]
            assert set(map(math.ceil, spellings)) == {math.ceil((n + 1) * Fraction(str(level)))}


def test_any_example_that_meets_the_conditions_passes():
    for label, answer in right_answers(NAME, EXAMPLE).items():
        assert visible_verdict(NAME, EXAMPLE, answer).state == "right", label


@pytest.mark.parametrize(
    ("example", "named"),
    [
        (([0] * 16, [1] * 16, [8] + [0] * 15), "A and B swapped"),
        (([0] * 15, [7.5] + [0] * 14, [1] * 15), "A's RMSE is not high enough"),
        (([0] * 16, [8.1] + [0] * 15, [1] * 16), "A's MAE is not low enough"),
        (([1, 2], [1, 2], [1.0, 2.0]), "B makes no error"),
        (([1, 2], [1, 2]), "an example of the wrong form"),
        (([1, 2], [1, 2], [1]), "an example of the wrong form"),
        (([1, 2], [1, np.inf], [1, 3]), "an example of the wrong form"),
        (([], [], []), "an example of the wrong form"),
    ],
)
def test_an_example_that_misses_is_told_which_condition(example, named):
    verdict = visible_verdict(NAME, EXAMPLE, lambda: example)
    assert (verdict.state, verdict.mistake) == ("wrong", named)


def by_rank(y, p, new, k, otherwise=np.inf):
    margin = sorted(abs(y - p))[k - 1] if k <= len(y) else otherwise
    return new - margin, new + margin


def quantile_margin(y, p, new, level, **method):
    k = math.ceil((len(y) + 1) * level)
    margin = np.quantile(abs(y - p), k / len(y), **method) if k <= len(y) else np.inf
    return new - margin, new + margin


@pytest.mark.parametrize(
    ("name", "answer", "named"),
    [
        ("mae", lambda y, p: abs(sum(y - p)) / len(y), "the signs are kept"),
        ("mae", lambda y, p: sum((y - p) ** 2), "squares for absolute values; a sum for the mean"),
        ("rmse", lambda y, p: np.mean((y - p) ** 2) ** 1 / 2, "halved in place of a root"),
        ("rmse", lambda y, p: np.sqrt((y - p) ** 2).mean(), "the root before the mean"),
        ("r_squared", lambda y, p: 1 - sum((y - p) ** 2) / np.var(y), "a sum over a mean"),
        ("r_squared", lambda y, p: 1 - np.var(y - p) / np.var(y), "the residuals' variance"),
        (
            "pinball_loss",
            lambda y, p, q: np.maximum(q * (p - y), (q - 1) * (p - y)).mean(),
            "the two prices swapped",
        ),
        (
            "pinball_loss",
            lambda y, p, q: np.maximum(q * (y - p), (1 - q) * (y - p)).mean(),
            "the larger product, with its sign",
        ),
        (
            "pinball_loss",
            lambda y, p, q: np.mean(max(q * (y - p), (q - 1) * (y - p))),
            "one test for a whole array",
        ),
        (
            "conformal_interval",
            lambda y, p, new, level: by_rank(y, p, new, math.ceil(len(y) * level)),
            "n for n + 1",
        ),
        (
            "conformal_interval",
            lambda y, p, new, level: by_rank(y, p, new, min(int((len(y) + 1) * level), len(y))),
            "k rounded down",
        ),
        (
            "conformal_interval",
            lambda *arguments: quantile_margin(*arguments, method="higher"),
            "one error too far",
        ),
        ("conformal_interval", quantile_margin, "a quantile at k / n"),
        (
            "coverage",
            lambda y, low, high: sum((low < y) & (y < high)),
            "the ends are left out; a count for the share",
        ),
        (
            "coverage",
            lambda y, low, high: np.mean(y >= low and y <= high),
            "one test for a whole array",
        ),
    ],
)
def test_wrong_answers_as_students_write_them_are_named(name, answer, named):
    assert visible_verdict(NAME, name, answer).mistake == named


def test_the_rubrics_figures_are_those_of_the_analysis():
    ran = run_source(NAME)
    one, each = ran["methods"]
    assert [round(ran["covered"][one, name], 2) for name in ("all", "over 250")] == [0.91, 0.68]
    bands = list(ran["slices"])[1:]
    assert [round(ran["covered"][each, name], 2) for name in bands] == [0.88, 0.93, 0.89]
    assert [round(ran["widths"][method, "over 250"]) for method in (one, each)] == [102, 211]
    assert [round(ran["widths"][each, name]) for name in ("all", "under 150")] == [103, 67]
    assert round(ran["covered"][one, "under 150"], 2) == 0.98
    boom = {key: f"{share:.0%}" for key, share in ran["in_a_boom"].items()}
    assert [boom[one, name] for name in ("all", "under 150", "over 250")] == ["76%", "84%", "28%"]
    assert [boom[each, name] for name in ("all", "under 150")] == ["70%", "55%"]
    y, mean, median = ran["y"][ran["test"]], *list(ran["guesses"].values())[:2]
    assert [round(ran["mae"](y, guess), 1) for guess in (median, mean)] == [56.8, 58.7]
    assert ran["rmse"](y, mean) < ran["rmse"](y, median) and ran["r_squared"](y, median) < 0


def test_the_analysis_is_the_same_with_answers_in_other_styles():
    ran = run_with(NAME, other_answers(NAME, 0))
    assert ran["covered"] == pytest.approx(run_source(NAME)["covered"])
