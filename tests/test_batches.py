import io
import sys

import pytest

from survroc import batches


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(
    ("stream", "is_shown"), [(io.StringIO, False), (Terminal, True), (Notebook, True)]
)
def test_progress_is_shown_only_to_somebody(monkeypatch, stream, is_shown):
    monkeypatch.setattr(batches, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stream())
    assert batches.run_batches(pow, [(2, 3), (3, 2)], 2, None, "Screen") == [8, 9]
    assert ("Screen" in sys.stderr.getvalue()) == is_shown
