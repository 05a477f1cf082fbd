"""The audits tell sound from flawed, and the counterexamples' predicates say what is amiss.

`python -m tests.benchmarks.audits` does the first over many seeds.
"""

import contextlib
import json

import numpy as np
import pytest

from evalcourse import check, practice_data
from evalcourse.paths import NOTEBOOKS
from tests.solutions.auditing import AUDITS, shifts_that_pass
from tests.solutions.support import (
    graded_verdict,
    key,
    right_answers,
    source,
    visible_verdict,
)

A8 = "a8_audit"
FOLDER = NOTEBOOKS / "assignments" / A8
FLAWS = {
    "audit_genes": "selection before splitting",
    "audit_voices": "one speaker's rows across folds",
    "audit_payments": "oversampling before splitting",
    "audit_loans": "a column filled in after the outcome",
    "audit_spam": "shuffled time",
}
pytestmark = pytest.mark.slow


def script(name):
    return source(A8).exercises[name].notebook[f"{name.removeprefix('audit_')}_script"]


@pytest.mark.parametrize("name", AUDITS)
def test_sound_answers_pass_whatever_their_folds(name):
    answers = right_answers(A8, name)
    assert len(answers) >= 3
    for label, answer in answers.items():
        assert (visible := visible_verdict(A8, name, answer)).state == "right", label
    assert graded_verdict(A8, name, answer, visible=visible).state == "right"


@pytest.mark.parametrize("name", FLAWS)
def test_a_flawed_script_is_named_and_no_correction_saves_it(name):
    estimates = []

    def noted(table, y):
        estimates.append(script(name)(table, y))
        return estimates[-1]

    verdict = visible_verdict(A8, name, noted)
    assert (verdict.points(key(A8, name)), verdict.mistakes) == (0, [FLAWS[name]])
    # The visible cases decide this, so it holds under every seed.
    least, most = shifts_that_pass(lambda *_: estimates.pop(0), key(A8, name).cases)
    assert least > most + 0.05


def test_the_sound_script_passes_as_it_is():
    assert graded_verdict(A8, "audit_welds", script("audit_welds")).state == "right"


@pytest.mark.parametrize("name", AUDITS)
def test_no_constant_passes(name):
    least, most = shifts_that_pass(lambda *_: 0, key(A8, name).cases)
    assert least > most + 0.1


@pytest.mark.parametrize(
    ("result", "mistake"),
    [
        (None, "returns None"),
        ([0.5, 0.6], "several estimates"),
        (55, "an estimate that is no AUC"),
        (np.nan, "an estimate that is no AUC"),
        (0.1, "an estimate too low"),
    ],
)
def test_an_estimate_of_the_wrong_kind_is_told_so(result, mistake):
    assert visible_verdict(A8, "audit_voices", lambda *_: result).mistakes == [mistake]


def test_the_failing_call_can_be_pasted(capsys):
    def audit_voices(table, y):
        return len(table) / 5000

    with contextlib.chdir(FOLDER):
        check(audit_voices)
        call, outcome = capsys.readouterr().out.splitlines()[1:3]
        pasted = eval(call, {"audit_voices": audit_voices, "practice_data": practice_data})
    assert "on fresh data the model's AUC is" in outcome
    assert pasted in (0.6, 0.24)


def test_students_get_no_code_that_makes_the_data_or_mends_a_script():
    entries = json.loads((FOLDER / f"{A8}.checks.json").read_bytes())["exercises"]
    predicates = {case["expected"]["predicate"]["source"] for e in entries for case in e["cases"]}
    assert len(predicates) == 4
    for word in ("rng", "Fold", "Split", "pipeline"):
        assert word not in "".join(predicates)


EXAMPLES = ["better_auc_worse_loss", "high_rand_low_ari", "high_micro_low_macro"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_counterexample_takes_its_witness_and_others(name):
    for answer in [source(A8).exercises[name].reference, *right_answers(A8, name).values()]:
        assert visible_verdict(A8, name, answer).points(key(A8, name)) == 2


Y, A, B = [0, 0, 1, 1], [0.01, 0.02, 0.03, 0.04], [0.1, 0.6, 0.5, 0.9]
PAIRS = np.repeat(np.arange(10), 2)
FORM = "an example of the wrong form"
REFUSED = {
    "better_auc_worse_loss": [
        ((Y, A), FORM),
        ((Y, A, B[:3]), FORM),
        (([], [], []), FORM),
        ((Y, A, [*B[:3], np.nan]), FORM),
        ((Y, A, [[p] for p in B]), FORM),
        ((Y * 300, A * 300, B * 300), FORM),
        (([1, 1, 1, 1], A, B), "not two classes"),
        (([0, 0, 2, 2], A, B), "not two classes"),
        ((Y, [0, 0, 1e-9, 1e-9], B), "probabilities out of range"),
        ((Y, A, [1, 6, 5, 9]), "probabilities out of range"),
        ((Y, A, [0.5] * 4), "B is no better than a coin"),
        ((Y, A, [0.1, 0.2, 0.8, 0.9]), "A does not rank better"),
        ((Y, [0.38, 0.39, 0.61, 0.62], B), "A's log-loss is not worse"),  # worse, by 0.03
    ],
    "high_rand_low_ari": [
        (PAIRS, FORM),
        (([0], [0]), FORM),
        (([0] * 20, [0] * 20), "everything in one group"),
        ((PAIRS, np.arange(20)), "a group of one point"),  # 0.947 and 0, but no clustering
        ((Y, [0, 1, 0, 1]), "a Rand index too low"),
        ((PAIRS, PAIRS), "an ARI too high"),
    ],
    "high_micro_low_macro": [
        ({"y_true": Y, "y_pred": Y}, FORM),
        (([0] * 50, [0] * 48 + [1, 2]), "only one class"),
        (([0] * 49 + [1], [0] * 47 + [2, 3, 0]), "predicts a class that has no rows"),
        (([0] * 18 + [1, 2], [0] * 20), "a micro recall too low"),  # exactly 0.9
        (([0] * 49 + [1], [0] * 50), "a macro recall too high"),  # exactly 0.5
    ],
}


@pytest.mark.parametrize(
    ("name", "result", "reason"), [(name, *each) for name in REFUSED for each in REFUSED[name]]
)
def test_a_counterexample_is_refused_with_the_reason(name, result, reason):
    verdict = visible_verdict(A8, name, lambda: result)
    assert (verdict.points(key(A8, name)), verdict.mistakes) == (0, [reason])
    assert verdict.advice
