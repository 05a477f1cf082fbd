"""Finds the faults in a figure that a reader would see: clipped or overlapping text, bare axes."""

from itertools import combinations
from unittest.mock import patch

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from matplotlib.transforms import Affine2D


def layout_faults(figure, draw=None):
    """`draw` paints the figure, if that is not to be done in the usual way."""
    texts = _drawn_texts(figure, draw)
    page = figure.bbox.padded(1)
    faults = [
        f"{words!r} is clipped by the figure's edge"
        for words, box in texts
        if not (page.contains(box.x0, box.y0) and page.contains(box.x1, box.y1))
    ]
    faults += [
        f"{words!r} overlaps {other_words!r}"
        for (words, box), (other_words, other_box) in combinations(texts, 2)
        if box.padded(-1).overlaps(other_box.padded(-1))
    ]
    for number, ax in enumerate(figure.axes, 1):
        for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
            has_scale = ax.axison and any(label.get_text() for label in axis.get_ticklabels())
            if has_scale and not axis.get_label_text():
                faults.append(f"the {name} axis of panel {number} has no name")
    return faults


def _drawn_texts(figure, draw):
    """Listen to a real draw, since a figure also holds tick labels that it never shows."""
    drawn, draw_text, dpi = {}, Text.draw, figure.dpi

    def record(text, renderer):
        draw_text(text, renderer)
        if text.get_visible() and text.get_text().strip():
            box = Text.get_window_extent(text, renderer)
            scale = Affine2D().scale(dpi / figure.dpi)  # saving a figure changes its dpi meanwhile
            drawn[id(text)] = (text.get_text(), box.transformed(scale))

    if not isinstance(figure.canvas, FigureCanvasAgg):
        FigureCanvasAgg(figure)
    with patch.object(Text, "draw", record):
        (draw or figure.canvas.draw)()
    return list(drawn.values())
