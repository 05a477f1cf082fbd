"""The capstone's scoring, under one seed. `python -m tests.benchmarks.capstone` tries many."""

import numpy as np
import pytest

from tests.solutions.protocols import FLAWED, SOUND
from tests.solutions.support import hidden_share, key, reference, visible_verdict

NAME, SEED = ("a9_capstone", "fit_and_claim"), "a seed"
RETURNING = "claims too high where patients return"
PATTERNS = {
    "folds by row": [RETURNING],
    "folds by row, random forest": [RETURNING],
    "late columns": ["claims too high with late columns"],
    "a constant claim": ["the same claim everywhere"],
    "a coin that claims 0.5": ["a weak model"],
    "folds by row, less the usual gap": ["claims too low in the plain worlds", RETURNING],
    "training score": [RETURNING],
}
pytestmark = pytest.mark.slow


@pytest.mark.parametrize("protocol", SOUND)
def test_a_sound_protocol_earns_most_of_the_points(protocol):
    assert hidden_share(SOUND[protocol], SEED)["fraction"] >= 0.85


@pytest.mark.parametrize("protocol", FLAWED)
def test_a_flawed_protocol_earns_half_at_most_and_is_told_the_pattern(protocol):
    share = hidden_share(FLAWED[protocol], SEED)
    assert share["fraction"] <= 0.5
    assert list(share["mistakes"]) == PATTERNS[protocol]


@pytest.fixture(scope="module")
def altered():
    """The verdict on the reference's results, once `change` has been at them."""
    results = []
    visible_verdict(*NAME, lambda *arguments: results.append(reference(*NAME)(*arguments)))

    def verdict(change):
        left = iter(results)
        return visible_verdict(*NAME, lambda *_: change(*next(left)))

    return verdict


def test_the_points_follow_the_statement(altered):
    verdict = altered(lambda scores, claim: (scores, claim - 0.08))
    error = np.sqrt(np.mean(np.subtract(*np.transpose(verdict.share["claims"])) ** 2))
    assert 0.06 < error < 0.12
    assert verdict.points(key(*NAME)) == pytest.approx(12 * (0.12 - error) / 0.06, abs=0.02)


@pytest.mark.parametrize(
    ("change", "mistake"),
    [
        (lambda s, c: (1 - s, c), "reversed scores"),
        (lambda s, c: (s > 0.5, c), "labels in place of scores"),
        (lambda s, c: (s, 1.0), "claims too high everywhere"),
        (lambda s, c: s, "not a pair"),
        (lambda s, c: (c, s), "the claim first"),
        (lambda s, c: (s[1:], c), "not a score for each new patient"),
        (lambda s, c: (np.column_stack([1 - s, s]), c), "several scores for each patient"),
        (lambda s, c: (s * np.nan, c), "scores that are not numbers"),
        (lambda s, c: (s, [c, c]), "several claims"),
        (lambda s, c: (s, 100 * c), "a claim that is no AUC"),
    ],
)
def test_a_slip_in_the_result_is_named(altered, change, mistake):
    verdict = altered(change)
    assert verdict.state == "wrong"
    assert mistake in verdict.mistakes


def test_a_world_without_a_result_loses_its_eighth(altered):
    divisors = iter([1, 1, 0, 1, 1, 1, 1, 1])
    verdict = altered(lambda scores, claim: (scores, claim / next(divisors)))
    assert verdict.points(key(*NAME)) == 10.5
    assert verdict.evidence.startswith('fit_and_claim(*practice_data("fit_and_claim", 3))')
