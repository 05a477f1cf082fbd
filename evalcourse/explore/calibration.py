"""The explorer for lecture 05: log-loss and calibration."""

from __future__ import annotations  # so that `help` does not spell out ArrayLike

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from evalcourse import arrays
from evalcourse.explore.controls import Choice, Control, Slider, steps
from evalcourse.explore.explorer import Explorer
from evalcourse.explore.roc import course_classifiers
from evalcourse.explore.scene import Scene
from evalcourse.plots import roc, style
from evalcourse.plots.calibration import calibration_points, frame_calibration

SHARPNESS = [0.1, 0.15, *steps(0.2, 1.2, 0.1), 1.4, 1.7, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0]
CLIP = 1e-15
EDGES = np.array(steps(0, 1, 0.05))


def sharpening(
    y_true: ArrayLike | None = None, probs: ArrayLike | None = None, *, positive: Any = None
) -> Explorer:
    """Make probabilities bolder or more timid. AUC stays, while log-loss and calibration move.

    Parameters
    ----------
    y_true, probs : arrays of shape (n_rows,), optional
        Your own labels, and each row's probability of being positive.
        The default is lecture 05's classifiers: the model of the cell images, C1 and C2.
    positive : the label of the positive class, if it is not 1 or True
    """
    if arrays.given(y_true=y_true, probs=probs):
        own = arrays.labels_and_scores(y_true, probs, positive=positive, probabilities=True)
        return Explorer(Sharpening({"your probabilities": own}))
    classifiers = course_classifiers()
    return Explorer(Sharpening({name: classifiers[name] for name in ("cell images", "C1", "C2")}))


@dataclass(frozen=True)
class Sharpened:
    sharpness: float
    data: arrays.Scored
    calibration: tuple[np.ndarray, np.ndarray]
    losses: dict[float, float]  # by sharpness
    aucs: dict[float, float]
    baseline: float


class Sharpening(Scene):
    alt = (
        "Left: histograms of the probabilities given to the negatives and to the positives. "
        "Middle: the calibration curve. Right: log-loss and AUC against sharpness."
    )
    height = 3.1

    def __init__(self, classifiers: Mapping[str, arrays.Scored]) -> None:
        self.classifiers = classifiers
        self.first = next(iter(classifiers))
        self.scores = {name: _score(data) for name, data in classifiers.items()}
        controls: dict[str, Control] = {"sharpness": Slider("Sharpness", SHARPNESS, 1.0)}
        if len(classifiers) > 1:
            controls["classifier"] = Choice("Classifier", list(classifiers), self.first)
        self.controls = controls

    def compute(self, sharpness: float, classifier: str | None = None) -> Sharpened:
        name = classifier or self.first
        data = self.classifiers[name]
        data = replace(data, scores=sharpen(data.scores, sharpness))
        return Sharpened(sharpness, data, calibration_points(data), *self.scores[name])

    def build(self, figure: Figure) -> list[Artist]:
        lanes, middle, chart = style.add_panels(figure, 3)
        data = self.classifiers[self.first]
        roc.frame_lanes(lanes, (data.negative, data.positive), "probability", limit=14)
        lanes.tick_params(axis="y", labelrotation=90)
        for label in lanes.get_yticklabels():
            label.set_verticalalignment("center")
        lanes.set(xlim=(-0.03, 1.03))
        lanes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        style.title(lanes, "Probabilities")
        self.bars = [Polygon([(0, 0)], color=colour, lw=0) for colour in style.COLOURS[:2]]
        for bars in self.bars:
            lanes.add_patch(bars)

        frame_calibration(middle)
        middle.set_aspect("auto")
        style.title(middle, "Calibration curve")
        [self.curve] = middle.plot([], [], "o-", color=style.INK, markersize=5)

        [self.loss] = chart.plot([], [], color=style.RED, linewidth=2, label="log-loss")
        [self.auc] = chart.plot([], [], "--", color=style.GREEN, label="AUC")
        self.baseline = chart.axhline(0, color=style.GREY, linestyle=":")
        self.word = chart.text(0.1, 0, "baseline", size=8.5, color=style.GREY)
        self.rule = chart.axvline(1, color=style.GREY, linewidth=0.8)
        [self.now] = chart.plot([], [], "o", color=style.INK, markersize=7, mec="white")
        highest = max(1, *(max(losses.values()) for losses, _, _ in self.scores.values()))
        self.lift = 0.02 * highest
        chart.set(xscale="log", xlim=(0.085, 5.9), ylim=(-0.02, 1.08 * highest))
        chart.set(xlabel="sharpness (log scale)", ylabel="value")
        chart.set_xticks([0.1, 0.3, 1, 3], ["0.1", "0.3", "1", "3"])
        chart.minorticks_off()
        style.legend_above(chart)
        lines = [self.curve, self.baseline, self.rule, self.loss, self.auc, self.now]
        return [*self.bars, *lines, self.word]

    def update(self, now: Sharpened) -> None:
        classes = [now.data.scores[now.data.y == lane] for lane in (0, 1)]
        for bars, outline in zip(self.bars, roc.histogram_outlines(classes, EDGES), strict=True):
            bars.set_xy(outline)
        self.curve.set_data(*now.calibration)
        self.loss.set_data(SHARPNESS, list(now.losses.values()))
        self.auc.set_data(SHARPNESS, list(now.aucs.values()))
        self.baseline.set_ydata([now.baseline] * 2)
        self.word.set_y(now.baseline + self.lift)
        self.rule.set_xdata([now.sharpness] * 2)
        self.now.set_data([now.sharpness] * 2, [now.losses[now.sharpness], now.aucs[now.sharpness]])

    def describe(self, now: Sharpened) -> str:
        low, high = sharpen(np.array([0.2, 0.7]), now.sharpness)
        return (
            f"At sharpness {now.sharpness:g}, a probability of 0.2 becomes {low:.3f}, and 0.7 "
            f"becomes {high:.3f}.\n"
            f"AUC is {now.aucs[now.sharpness]:.3f} and log-loss is "
            f"{now.losses[now.sharpness]:.4f}. Giving every row the prevalence, as a baseline, "
            f"has a log-loss of {now.baseline:.4f}."
        )


def sharpen(probs: np.ndarray, sharpness: float) -> np.ndarray:
    return probs**sharpness / (probs**sharpness + (1 - probs) ** sharpness)


def _score(data: arrays.Scored) -> tuple[dict[float, float], dict[float, float], float]:
    """Log-loss and AUC at each sharpness, then the baseline's log-loss."""
    from sklearn.metrics import log_loss, roc_auc_score

    # AUC is taken on the log-odds, since floats would round a very sharp 0.9999 into a tie with 1.
    with np.errstate(divide="ignore"):
        log_odds = np.clip(np.log(data.scores) - np.log1p(-data.scores), -1000, 1000)
    aucs = {s: roc_auc_score(data.y, s * log_odds) for s in SHARPNESS}
    losses = {s: log_loss(data.y, sharpen(data.scores, s).clip(CLIP, 1 - CLIP)) for s in SHARPNESS}
    return losses, aucs, log_loss(data.y, np.full(len(data.y), data.y.mean()))
