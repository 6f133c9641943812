"""A cell such as `%%pyspark` runs in another process, so no repair may take code in or out."""

from pathlib import Path

import pytest
from command import places, run


@pytest.mark.parametrize("cut", [0, 3, 5])
def test_its_leak_is_reported_and_left_as_it_is(write, notebook, leak, cut):
    lines = leak.splitlines(keepends=True)
    content = notebook("".join(lines[:cut]), "%%pyspark\n" + "".join(lines[cut:]))
    write({"n.ipynb": content})
    assert [place[0] for place in places()] == ["LK101"]
    assert "LK001" not in run("--fix").output
    assert Path("n.ipynb").read_bytes() == content.encode()
