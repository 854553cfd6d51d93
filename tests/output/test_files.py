import errno
from pathlib import Path

import pandas as pd
import pytest

import survroc as sr


def test_a_failed_write_leaves_the_old_file_and_names_the_cause(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("old")

    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space.*t.csv") as caught:
        sr.save_table(pd.DataFrame({"x": [1]}), tmp_path / "t.csv")
    assert caught.value.errno == errno.ENOSPC
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.csv", "old")]
