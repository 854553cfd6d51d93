import pytest

import survroc as sr


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return sr.read_table(tmp_path / name, **options)

    return read
