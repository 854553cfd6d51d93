"""What the tests and the docstrings' examples share."""

import matplotlib
import pytest

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def _tidy_up(request, tmp_path_factory, monkeypatch):
    """Run each docstring's example in an empty folder, and close the figures after every test."""
    from matplotlib import pyplot

    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(tmp_path_factory.mktemp("example"))
    yield
    pyplot.close("all")
