import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image

import survroc as sr
from tests.plotting.test_canvas import roc

each_way = pytest.mark.parametrize(
    "save", [sr.save_figure, lambda ax, path, **more: ax.figure.savefig(path, **more)]
)


@each_way
def test_formats(simulated, tmp_path, save):
    names = ["_hidden", r"$5 to $6 \frac", "<a&b>"]
    ax = roc(simulated, dict.fromkeys(names, simulated["score"]), times=12).plot(title="$x^$")
    for extension in ("png", "tiff", "svg", "pdf"):
        save(ax, tmp_path / f"roc.{extension}")
    for extension in ("png", "tiff"):
        with Image.open(tmp_path / f"roc.{extension}") as image:
            assert (image.width, round(float(image.info["dpi"][0]))) == (1050, 300)
    svg = (tmp_path / "roc.svg").read_text("utf-8")
    assert all(
        f">{text}" in svg for text in [*names[:2], "&lt;a&amp;b&gt;", "$x^$", "False positive rate"]
    )
    pdf = (tmp_path / "roc.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


@each_way
def test_a_tiff_is_compressed_and_has_no_alpha_channel(simulated, tmp_path, save):
    save(roc(simulated).plot(), tmp_path / "roc.TIF", dpi=200)
    with Image.open(tmp_path / "roc.TIF") as image:
        assert (image.mode, image.info["compression"], image.width) == ("RGB", "tiff_lzw", 700)
        assert image.getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("dpi", [72, 96, 130])
def test_the_line_of_hidden_curves_is_whole_at_any_dpi(gbsg2, tmp_path, dpi):
    result = sr.survival_roc("days", "event", "npi", data=gbsg2, time_unit="days")
    ax = result.plot(min_auc=sorted(result.auc)[-2])
    sr.save_figure(ax, tmp_path / "roc.png", dpi=dpi)
    with Image.open(tmp_path / "roc.png") as image:
        grey = np.array(image.convert("L"))
    assert "Not shown" in ax.texts[0].get_text()
    assert min(edge.min() for edge in (grey[0], grey[-1], grey[:, 0], grey[:, -1])) == 255


def test_a_file_does_not_depend_on_what_the_screen_drew(simulated, tmp_path):
    ax = roc(simulated).plot(min_auc=None, ci=True)
    ax.figure.canvas.draw()
    ax.figure.set_layout_engine("none")
    for name in ("first", "between", "again"):
        sr.save_figure(ax, tmp_path / f"{name}.png", dpi=72 if name == "between" else ax.figure.dpi)
    assert (tmp_path / "first.png").read_bytes() == (tmp_path / "again.png").read_bytes()


def test_a_figure_of_the_users_own_and_its_parts(tmp_path):
    figure = pyplot.figure(figsize=(2, 1))
    part = figure.subfigures(1, 2)[0]
    for drawn in (figure, part, part.subplots(2, 2)):
        sr.save_figure(drawn, tmp_path / "own.png")
        with Image.open(tmp_path / "own.png") as image:
            assert image.size == (600, 300)


def test_what_is_not_a_figure_is_refused(simulated, tmp_path):
    with pytest.raises(ValueError, match=r"not a SurvivalROC.*roc\.plot\(\)"):
        sr.save_figure(roc(simulated), tmp_path / "roc.png")
    with pytest.raises(ValueError, match="`dpi=0`"):
        sr.save_figure(pyplot.figure(), tmp_path / "roc.png", dpi=0)
    assert list(tmp_path.iterdir()) == []
