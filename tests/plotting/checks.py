"""The standard that every figure is held to."""

from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from matplotlib.text import Text

# Without a Chinese font such labels are boxes, which take up room all the same.
with_or_without_chinese_font = pytest.mark.filterwarnings(
    "ignore:No Chinese font is installed", "ignore:Glyph .* missing from"
)


def drawn_texts(figure):
    """Draw the figure, and return the box of each text that it shows."""
    boxes, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            boxes[text] = Text.get_window_extent(text, renderer).frozen()

    with patch.object(Text, "draw", record):
        figure.canvas.draw()
    return boxes


def assert_fit_to_print(drawn, width):
    """No text of what a plot returned is clipped, overlaps another or is under 5 points."""
    figure = np.ravel(drawn)[0].figure.figure
    boxes = drawn_texts(figure)
    assert figure.get_figwidth() == width
    outside = [
        text
        for text, box in boxes.items()
        if not all(figure.bbox.contains(*corner) for corner in box.corners())
    ]
    assert outside == [], outside
    overlapping = [
        (first, second)
        for first, second in combinations(boxes, 2)
        if boxes[first].padded(-0.5).overlaps(boxes[second])
    ]
    assert overlapping == [], overlapping
    assert min(text.get_fontsize() for text in boxes) >= 5
