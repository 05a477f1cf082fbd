"""A share of an exercise's points, in place of all or nothing.

The author's function that decides it is stored as source, so that `check` can run it. In grading
it runs in the grader, on plain data, and never beside a student's code.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from evalcourse.checks.key import Key
from evalcourse.checks.values import Json, build_facts, compile_function
from evalcourse.errors import CourseError


@dataclass(frozen=True)
class MeanError:
    """The error of some claims, averaged over their cases, and how much of that luck can explain.

    The sign is kept, so luck averages out over the cases and a flaw does not. Hidden cases are
    drawn until the solution's own `ratio` is from -0.4 to 0.4.
    """

    name: str
    error: float
    allowed: float

    @classmethod
    def of(cls, name: str, errors: np.ndarray, allowed: np.ndarray) -> "MeanError":
        """`allowed` is what luck can explain in each case alone. A noisy case counts for less."""
        mean = np.average(errors, weights=1 / allowed)
        return cls(name, float(mean), float(np.sqrt(len(errors)) / np.sum(1 / allowed)))

    @property
    def ratio(self) -> float:
        """Above 1 the claims are too high, and below -1 too low."""
        return self.error / self.allowed

    def __str__(self) -> str:
        direction = "high" if self.error > 0 else "low"
        return (
            f"{abs(self.error):.3f} too {direction} on average, "
            f"where luck explains up to {self.allowed:.3f}"
        )


@dataclass(frozen=True)
class Share:
    """What a function that is decorated with `Exercise.share` returns.

    Attributes
    ----------
    fraction
        The share of the exercise's points, from 0 to 1.
    summary
        How it came about. Feedback shows this and the mistakes, so neither may quote a case.
    mistakes
        A message for the student, under the name by which the class report counts it.
    claims
        Pairs of claimed and real values of `measure`, which `check` and the class report plot.
    errors
        The mean error in each kind of case, which `check` plots beside the claims.
    """

    fraction: float
    summary: str
    mistakes: Mapping[str, str] = field(default_factory=dict)
    claims: Sequence[Sequence[float]] = ()
    measure: str = "value"
    errors: Sequence[MeanError] = ()


def share_of(key: Key, results: Sequence[tuple[Json, Json] | None]) -> Json:
    """The fields of a `Share`, from each case's (stored `Expected`, value), or None if it failed.

    A case that failed loses its part of the points.
    """
    usable = [result for result in results if result]
    share = Share(0, "")
    if usable:
        try:
            name, source = key.share["function"], key.share["source"]
            function = compile_function(name, source, Share=Share, MeanError=MeanError)
            facts = [build_facts(expected.get("facts", {})) for expected, _ in usable]
            share = function([value for _, value in usable], facts)
            if not isinstance(share, Share) or not 0 <= share.fraction <= 1:
                raise ValueError("it must return a Share whose fraction is from 0 to 1")
        except Exception as error:
            raise CourseError(
                f"{key.name}: the course's function for its share of the points fails: "
                f"{type(error).__name__}: {error}"
            ) from error
    summary = share.summary
    if failed := len(results) - len(usable):
        lost = f"{failed} of the {len(results)} cases gave no usable result, and earn nothing."
        summary = f"{lost} In the others: {summary}" if usable else ""
    return {
        "fraction": float(share.fraction) * len(usable) / len(results),
        "summary": summary,
        "mistakes": dict(share.mistakes),
        "claims": [[round(float(value), 4) for value in pair] for pair in share.claims],
        "measure": share.measure,
        "errors": [[e.name, round(e.error, 4), round(e.allowed, 4)] for e in share.errors],
    }
