"""Which files a run covers."""

from pathlib import Path

import pytest

from leaklint.config.lookup import Config, Overrides
from leaklint.config.patterns import typed_patterns
from leaklint.engine.discovery import discover


def found(*paths, **overrides):
    files = discover(map(Path, paths), Config(Overrides(**overrides)))
    return [path.relative_to(Path.cwd()).as_posix() for path in files]


def empty(names):
    return dict.fromkeys(names.split(), "")


def test_environments_and_checkpoints_are_skipped(write):
    write(empty("b.py a/n.ipynb a.txt .ipynb_checkpoints/n.ipynb .venv/x.py"))
    write(empty("own/pyvenv.cfg own/x.py conda/conda-meta/history conda/x.py env/gym.py"))
    assert found(".") == ["a/n.ipynb", "b.py", "env/gym.py"]


def test_gitignore_files_nest(write):
    write({".gitignore": "*_gen.py\r\n/out/\n!\n", "sub/.gitignore": "!keep_gen.py\n"})
    write(empty("a_gen.py out/a.py out/b_gen.py sub/out/a.py sub/keep_gen.py sub/b_gen.py"))
    assert found(".") == found("sub") == ["sub/keep_gen.py", "sub/out/a.py"]
    assert found("out", "a_gen.py") == ["a_gen.py", "out/a.py"]


def test_gitignore_stops_at_the_repository(write):
    write({".gitignore": "*.py", **empty("repo/.git/HEAD repo/a.py")})
    assert found("repo") == ["repo/a.py"]


def test_excludes_spare_named_paths_unless_forced(write):
    write({"pyproject.toml": 'tool.leaklint.exclude = ["./old", "draft_*"]'})
    write(empty("a.py old/a.py old/draft_b.py"))
    assert found(".") == ["a.py"]
    assert found("old") == found("old/a.py") == ["old/a.py"]
    assert found("old", "old/a.py", "a.py", force_exclude=True) == ["a.py"]


def test_typed_excludes(write):
    root = write(empty("a.py x/a.py x/b.py y/x/b.py y/c.py"))
    patterns = typed_patterns(["a.py", "./x/b.py", str(root / "y" / "c.py")])
    assert found(".", exclude=patterns) == ["y/x/b.py"]


def test_each_file_is_found_once_and_links_do_not_loop(write):
    root = write(empty("real.py"))
    (root / "alias.py").symlink_to("real.py")
    (root / "loop").symlink_to(".")
    assert found(".", "real.py", "./real.py") == ["real.py"]


def test_a_missing_path_is_an_error(write):
    with pytest.raises(FileNotFoundError):
        found("nowhere")
