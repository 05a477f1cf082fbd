"""Lecture 11's explorer of slices: how an accuracy depends on the mix of cases."""

from __future__ import annotations  # so that `help` does not spell out ArrayLike

import math
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from evalcourse import arrays, datasets
from evalcourse.explore.controls import Slider, steps
from evalcourse.explore.explorer import Explorer
from evalcourse.explore.misleading import AT_CHECKOUT, knn, shuffled
from evalcourse.explore.scene import Scene
from evalcourse.plots import style

SHARES = [0.01, 0.02, *steps(0, 1, 0.05)]


def slice_share(
    correct: ArrayLike | None = None, in_slice: ArrayLike | None = None, *, name: str | None = None
) -> Explorer:
    """See the overall accuracy change as one slice of the rows grows or shrinks.

    Parameters
    ----------
    correct : array of shape (n_rows,), optional
        Whether your own model got each test row right, as in `y_pred == y_true`.
    in_slice : array of shape (n_rows,), optional
        Whether each row is in the slice, as in `age > 65`. The default is lecture 11's gifts.
    name : what to call the slice
    """
    if not arrays.given(correct=correct, in_slice=in_slice):
        return Explorer(Mix(*_gifts(), name or "gifts"))
    right = arrays.true_or_false("correct", correct, example="y_pred == y_true")
    inside = arrays.true_or_false("in_slice", in_slice, example="a comparison, such as age > 65")
    arrays.same_length(correct=right, in_slice=inside)
    if inside.all() or not inside.any():
        raise ValueError("in_slice is the same for every row. It needs some rows in and some out.")
    return Explorer(Mix(right, inside, name or "the slice"))


def _gifts() -> tuple[np.ndarray, np.ndarray]:
    from sklearn.model_selection import cross_val_predict

    past = datasets.orders(gifts=0.1)
    predicted = cross_val_predict(knn(), past.columns(*AT_CHECKOUT), past.y, cv=shuffled(past.y))
    return predicted == past.y, past.columns("gift")[:, 0] == 1


@dataclass(frozen=True)
class Blend:
    share: float
    accuracy: float


class Mix(Scene):
    alt = (
        "Two bars, for a slice and for the other rows, each as wide as its share of the rows and "
        "as high as its accuracy. Lines mark the accuracy of this mix, and of the test set."
    )
    height = 3.3

    def __init__(self, correct: np.ndarray, inside: np.ndarray, name: str) -> None:
        self.name = name
        self.on_slice, self.on_rest = correct[inside].mean(), correct[~inside].mean()
        self.tested = Blend(inside.mean(), correct.mean())
        self.slice_rows = inside.sum()
        # The slider starts at the test set's own share, with the decimals that a tiny one needs.
        smaller = min(self.tested.share, 1 - self.tested.share)
        self.digits = max(2, math.ceil(round(-math.log10(smaller), 9)))
        self.percent = f"{{:.{self.digits - 2}%}}"
        self.start = round(float(self.tested.share), self.digits)
        shares = sorted({*SHARES, self.start})
        self.controls = {"share": Slider("The slice's share", shares, self.start, self.percent)}

    def compute(self, share: float) -> Blend:
        # Rounded, or at the test set's own share a float's error could change the last digit shown.
        return Blend(share, round(share * self.on_slice + (1 - share) * self.on_rest, 12))

    def build(self, figure: Figure) -> list[Artist]:
        [ax] = style.add_panels(figure)
        self.slice = Rectangle((0, 0), 0, self.on_slice, hatch="//", label=style.plain(self.name))
        self.slice.set(facecolor=style.ORANGE, edgecolor="white")
        self.rest = Rectangle((0, 0), 0, self.on_rest, label="the other rows")
        self.rest.set(facecolor=style.SKY, edgecolor="white")
        for bar in (self.slice, self.rest):
            ax.add_patch(bar)
        self.level = ax.axhline(0, color=style.INK, linewidth=2, label="this mix")
        claim = ax.axhline(self.tested.accuracy, color=style.RED, ls="--", label="the test set")
        ax.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="share of the rows", ylabel="accuracy")
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        style.legend_above(ax, columns=4)
        return [self.slice, self.rest, self.level, claim]

    def update(self, blend: Blend) -> None:
        self.slice.set_width(blend.share)
        self.rest.set(x=blend.share, width=1 - blend.share)
        self.level.set_ydata([blend.accuracy] * 2)

    def describe(self, blend: Blend) -> str:
        return (
            f"The test set scores {self.tested.accuracy:.3f}, with {self.slice_rows:,} rows "
            f"({self.percent.format(self.start)}) in the slice.\n"
            f"This mix scores {blend.share:.{self.digits}f} × {self.on_slice:.3f} ({self.name}) + "
            f"{1 - blend.share:.{self.digits}f} × {self.on_rest:.3f} (the other rows) ≈ "
            f"{blend.accuracy:.3f}."
        )
