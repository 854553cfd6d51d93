"""Draw the pictures of the manual from the code that its pages show.

Run ``python docs/make_pictures.py`` after changing a figure or a page's example. A block of Python
that is followed by a picture ends with the line that draws that picture.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from matplotlib import pyplot
from PIL import Image

import survroc as sr

DOCS = Path(__file__).resolve().parent
PAGES = [DOCS / "gallery.md", DOCS / "reading-results.md"]
BLOCK = re.compile(
    r"^```python\n(?P<code>.*?)^```\n(?:\s*!\[[^\]]+\]\((?P<picture>pictures/[^)]+)\))?",
    re.DOTALL | re.MULTILINE,
)


def figures(page: Path) -> Iterator[tuple[Path, object]]:
    """Run a page's code, and yield each picture's file with the figure that belongs in it."""
    names: dict[str, object] = {}
    for block in BLOCK.finditer(page.read_text("utf-8")):
        if block["picture"] is None:
            exec(block["code"], names)
            continue
        *setup, drawing = ast.parse(block["code"]).body
        exec(ast.unparse(ast.Module(setup, type_ignores=[])), names)
        yield page.parent / block["picture"], eval(ast.unparse(drawing), names)


def save_small(drawn: object, path: Path) -> None:
    """Save a figure as it would be printed, then shrink it to half the size and 256 colours."""
    sr.save_figure(drawn, path)
    pyplot.close("all")
    with Image.open(path) as printed:
        picture = printed.convert("RGB").reduce(2)
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


def main() -> None:
    """Draw the README's figure and the pictures of the pages named, or of all."""
    pages = [Path(name).resolve() for name in sys.argv[1:]] or PAGES
    pbc = sr.load_example("pbc")
    roc = sr.survival_roc("days", "died", "mayo_score", data=pbc, time_unit="days")
    sr.save_figure(roc.plot(), DOCS / "roc.png")
    for page in pages:
        for path, drawn in figures(page):
            save_small(drawn, path)


if __name__ == "__main__":
    main()
