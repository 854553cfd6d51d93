import pytest

from survroc.reporting import section


@pytest.fixture
def undrawn(monkeypatch):
    """Skip the drawing, which is most of a report's time, where a test reads only the text."""

    def figure(self, name, caption, plot, is_main=False):
        self.blocks.append(section.Figure(name, caption, plot, is_main, b"", 1, 3.5, 3.5))

    monkeypatch.setattr(section.Section, "figure", figure)
