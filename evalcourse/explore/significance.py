"""The explorer for lecture 10: how large a test set it takes to tell two models apart."""

from __future__ import annotations  # so that `help` does not spell out ArrayLike

from dataclasses import dataclass
from itertools import product

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from evalcourse import arrays
from evalcourse.explore.controls import Checkbox, Slider
from evalcourse.explore.explorer import Explorer
from evalcourse.explore.roc import split_cells
from evalcourse.explore.scene import ALL, Scene
from evalcourse.plots import style
from evalcourse.plots.basic import log_axis

SIZES = [30, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000, 1600, 2000, 3000, 5000, 10000]
LEVELS = [0.5, 0.8, 0.9, 0.95, 0.99]
TEST_SETS, DRAWS = 40, 1000


def difference_intervals(
    correct_a: ArrayLike | None = None, correct_b: ArrayLike | None = None
) -> Explorer:
    """See the interval for the difference of two accuracies against the size of the test set.

    The given rows stand for the whole population, and test sets of each size are drawn from it.

    Parameters
    ----------
    correct_a, correct_b : arrays of shape (n_rows,), optional
        Whether each of your own two models got each row right, as in `y_pred == y_true`.
        The default is lecture 10's KNN (A) and logistic regression (B) on the cell images.
    """
    if arrays.given(correct_a=correct_a, correct_b=correct_b):
        a = arrays.true_or_false("correct_a", correct_a, example="y_pred == y_true")
        b = arrays.true_or_false("correct_b", correct_b, example="y_pred == y_true")
        arrays.same_length(correct_a=a, correct_b=b)
    else:
        a, b = course_models()
    kinds = np.array([np.mean(a & b), np.mean(a & ~b), np.mean(~a & b), np.mean(~a & ~b)])
    return Explorer(Differences(kinds))


def course_models() -> list[np.ndarray]:
    """Which of the test images KNN gets right, and which logistic regression does."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    X_train, X_test, y_train, y_test = split_cells()
    models = [
        make_pipeline(MinMaxScaler(), KNeighborsClassifier(n_neighbors=15)),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ]
    return [model.fit(X_train, y_train).predict(X_test) == y_test for model in models]


@dataclass(frozen=True)
class Trial:
    size: int
    level: float
    truth: float
    estimates: np.ndarray  # by test set
    ends: np.ndarray  # low and high, by test set
    typical: np.ndarray  # low and high, by size

    @property
    def excludes_zero(self) -> np.ndarray:
        return (self.ends[0] > 0) | (self.ends[1] < 0)

    @property
    def holds_truth(self) -> np.ndarray:
        return (self.ends[0] <= self.truth) & (self.truth <= self.ends[1])


class Differences(Scene):
    alt = (
        "Left: the typical interval for the difference of two accuracies, a funnel that narrows "
        f"as the test set grows. Right: the intervals from {TEST_SETS} test sets of the chosen "
        "size, drawn heavy where they exclude zero."
    )
    controls = {
        "size": Slider("Test rows", SIZES, 100, "{:,}"),
        "level": Slider("Level", LEVELS, 0.95, "{:.0%}"),
        "paired": Checkbox("Paired", True),
        "equal": Checkbox("Make the models equally good", False),
    }
    on_page = [
        {"size": ALL, "paired": ALL, "equal": ALL},
        {"size": [400, 1600, 10000], "level": ALL},
    ]

    def __init__(self, kinds: np.ndarray) -> None:
        """`kinds` holds the shares of rows that both, only A, only B and neither get right."""
        # Swapping A and B on half of the rows removes the gap and keeps the disagreement.
        self.worlds = {False: kinds, True: (kinds + kinds[[0, 2, 1, 3]]) / 2}
        self.funnels = {
            (paired, equal): np.hstack(
                [_ends(self.worlds[equal][np.newaxis], n, paired, LEVELS, 4000) for n in SIZES]
            ).reshape(len(LEVELS), 2, len(SIZES))
            for paired, equal in product((False, True), repeat=2)
        }

    def compute(self, size: int, level: float, paired: bool, equal: bool) -> Trial:
        world = self.worlds[equal]
        counts = np.random.default_rng([1, size]).multinomial(size, world, TEST_SETS)
        return Trial(
            size,
            level,
            truth=world[1] - world[2],
            estimates=(counts[:, 1] - counts[:, 2]) / size,
            ends=_ends(counts / size, size, paired, [level], DRAWS),
            typical=self.funnels[paired, equal][LEVELS.index(level)],
        )

    def build(self, figure: Figure) -> list[Artist]:
        funnel, sets = style.add_panels(figure, 2, width_ratios=[4, 5])
        widest = np.array([self.funnels[False, equal][LEVELS.index(0.95)] for equal in self.worlds])
        limits = (widest.min() - 0.03, widest.max() + 0.03)
        self.truths = []
        for ax in (funnel, sets):
            ax.set(ylim=limits, ylabel="accuracy of A minus B")
            ax.axhline(0, color=style.INK, linewidth=1)
            self.truths.append(ax.axhline(0, color=style.RED, ls="--", lw=1.3, zorder=4))

        funnel.set(xlim=(SIZES[0] / 1.15, SIZES[-1] * 1.15), xlabel="test rows (log scale)")
        log_axis(funnel)
        self.band = Polygon([(1, 0)], facecolor=to_rgba(style.GREEN, 0.25), edgecolor=style.GREEN)
        funnel.add_patch(self.band)
        [self.now] = funnel.plot([], [], "_-", color=style.INK, lw=2.5, markersize=9, mew=2)
        style.legend_above(funnel, [self.band, self.truths[0]], ["typical interval", "truth"])

        sets.set(xlim=(0, TEST_SETS + 1), xlabel="test set")
        [self.heavy] = sets.plot([], [], color=style.GREEN, linewidth=3.2, label="excludes 0")
        [self.light] = sets.plot([], [], color=style.GREY, linewidth=1, label="includes 0")
        self.heavy.set_solid_capstyle("butt")
        [self.dots] = sets.plot([], [], "o", color=style.INK, markersize=3, label="estimate")
        style.legend_above(sets)
        return [self.band, self.now, self.heavy, self.light, self.dots, *self.truths]

    def update(self, trial: Trial) -> None:
        low, high = trial.typical
        self.band.set_xy(np.column_stack([SIZES + SIZES[::-1], [*low, *high[::-1]]]))
        self.now.set_data([trial.size] * 2, trial.typical[:, SIZES.index(trial.size)])
        numbers = np.arange(1, TEST_SETS + 1)
        strokes = np.column_stack([*trial.ends, np.full(TEST_SETS, np.nan)])  # NaN lifts the pen
        for line, chosen in ((self.heavy, trial.excludes_zero), (self.light, ~trial.excludes_zero)):
            line.set_data(np.repeat(numbers[chosen], 3), strokes[chosen].ravel())
        self.dots.set_data(numbers, trial.estimates)
        for line in self.truths:
            line.set_ydata([trial.truth] * 2)

    def describe(self, trial: Trial) -> str:
        low, high = trial.typical[:, SIZES.index(trial.size)]
        return (
            f"The true difference is {trial.truth:.3f}. With {trial.size:,} test rows, a typical "
            f"{trial.level:.0%} interval runs from {low:.3f} to {high:.3f}: a width of "
            f"{high - low:.3f}.\n"
            f"Of {TEST_SETS} test sets, the interval holds the truth in {trial.holds_truth.sum()} "
            f"and excludes 0 in {trial.excludes_zero.sum()}. "
            f"B scores higher than A in {np.sum(trial.estimates < 0)}."
        )


def _ends(
    shares: np.ndarray, size: int, paired: bool, levels: list[float], draws: int
) -> np.ndarray:
    """Each level's low and high end (rows) for each test set's shares of the kinds (columns).

    Only the number of drawn rows of each kind matters, so drawing those counts directly is
    the bootstrap, at a cost that does not grow with the test set.
    """
    rng, shape = np.random.default_rng([2, size]), (len(shares), draws)
    if paired:
        counts = rng.multinomial(size, shares[:, np.newaxis], shape)
        leads = counts[..., 1] - counts[..., 2]
    else:
        a, b = (np.minimum(shares[:, [0]] + shares[:, [only]], 1) for only in (1, 2))
        leads = rng.binomial(size, a, shape) - rng.binomial(size, b, shape)
    return np.quantile(leads, 0.5 + np.outer(levels, [-0.5, 0.5]).ravel(), axis=1) / size
