import pytest

import robsid


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as the file log.csv."""

    def read(content, **options):
        path = tmp_path / "log.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return robsid.read_log(path, **options)

    return read
