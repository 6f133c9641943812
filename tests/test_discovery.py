"""Which files a run covers."""

import os
import random
import subprocess
from pathlib import Path

import pytest

from leaklint.config.lookup import Config, Overrides
from leaklint.config.patterns import typed_patterns
from leaklint.core.errors import ConfigError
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


def git(*arguments):
    # Under a Git hook, Git's variables would point it at the developer's repository.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return subprocess.check_output(["git", *arguments], env=environment).decode()


@pytest.fixture(params=["repository", "plain folder", "no git program"])
def anywhere(request, write, monkeypatch):
    if request.param != "plain folder":
        git("init")
    if request.param == "no git program":
        monkeypatch.setenv("PATH", "")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("* !*/ !*.py", "a.py data/make.py data/x/b.py src/data/c.py"),
        ("data/** !data/make.py", "a.py data/make.py src/data/c.py src/n.ipynb"),
        ("data !data/make.py", "a.py src/n.ipynb"),
        ("/* !/src", "src/data/c.py src/n.ipynb"),
        ("./data [Untitled-1].ipynb [ \\", "a.py data/make.py data/x/b.py src/data/c.py"),
    ],
)
def test_gitignore_is_read_as_git_does(write, anywhere, lines, expected):
    write(empty("a.py data/make.py data/x/b.py src/data/c.py src/n.ipynb"))
    write({".gitignore": lines.replace(" ", "\n")})
    assert found(".") == expected.split()
    assert found("src") == [name for name in expected.split() if name.startswith("src")]


def test_random_patterns_are_read_as_git_does(write):
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/c d/", "a/b/a/"]
    names = ["a.py", "b.py", "ab.ipynb", "1.py", "[a].py", "#a.py", "!a.py"]
    root = write({f"tree/{folder}{name}": "" for folder in folders for name in names})
    git("init", "--bare", "elsewhere")
    ask = "--git-dir=elsewhere --work-tree=tree -c core.ignoreCase=false ls-files -oz"
    pieces = r"a|b|*|**|***|*.py|a*|**a|?.py|[a-b]|[!a]*|[^a].py|[b-a]*|[]a]*|[[:digit:]]*|\[a].py"
    pieces += r"|\#a.py|#a.py|\!a.py|c\ d|a  |a\ |.|[a|[a-]*| a"
    pick = random.Random(0).choice

    def line():
        glob = "/".join(pick(pieces.split("|")) for _ in range(pick([1, 1, 2, 3])))
        return pick(["", "", "!"]) + pick(["", "", "/"]) + glob + pick(["", "", "/"]) + "\n"

    for _ in range(150):
        files = {f"tree/{f}.gitignore": "".join(line() for _ in range(4)) for f in ("", "a/")}
        write(files)
        listed = git(*ask.split(), "--exclude-standard").split("\0")
        expected = {f"tree/{name}" for name in listed if name.endswith(("py", "nb"))}
        assert set(found(root / "tree")) == expected, files


def test_git_knows_what_is_tracked_deleted_and_ignored_in_private(write):
    root = write(empty("a.py gone.py mine.py everywhere.py src/models/train.py src/models/x.py"))
    git("init")
    write({".gitignore": "models/", ".git/info/exclude": "mine.py", ".git/own": "everywhere.py"})
    git("config", "core.excludesFile", str(root / ".git/own"))
    git("add", "-f", "gone.py", "src/models/train.py")
    (root / "gone.py").unlink()
    assert found(".") == ["a.py", "src/models/train.py"]
    assert found("src") == ["src/models/train.py"]
    assert found("src/models") == ["src/models/train.py", "src/models/x.py"]


@pytest.mark.parametrize("pattern", ["out", "out/", "out/*", "out/**"])
def test_a_named_folder_is_linted_though_it_is_ignored(write, anywhere, pattern):
    write({".gitignore": f"{pattern}\n*_gen.py", **empty("out/a.py out/a_gen.py out/x/b.py")})
    assert found(".") == []
    assert found("out") == ["out/a.py", "out/x/b.py"]
    assert found("out/x") == ["out/x/b.py"]


def test_a_folder_that_ignores_all_it_holds_keeps_what_is_tracked(write):
    write({"out/.gitignore": "*", **empty("out/a.py out/b.py")})
    git("init")
    git("add", "-f", "out/a.py")
    assert found(".") == found("out") == ["out/a.py"]


def test_a_repository_in_another_has_its_own_say(write):
    write({".gitignore": "a.py\nignored/", "nested/.gitignore": "b.py"})
    write(empty("nested/a.py nested/b.py module/a.py ignored/c.py hollow/.git/x hollow/c.py"))
    for folder in (".", "nested", "module", "ignored"):
        git("init", folder)
    git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    assert found(".") == ["hollow/c.py", "module/a.py", "nested/a.py"]


def test_the_variables_of_a_hook_do_not_mislead(write, monkeypatch):
    root = write({"inner/.gitignore": "*.py", "inner/a.py": ""})
    git("init")
    git("init", "inner")
    git("-C", "inner", "add", "-f", "a.py")
    monkeypatch.setenv("GIT_DIR", str(root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(root / ".git/index"))
    assert found(".") == ["inner/a.py"]


def test_a_repository_cannot_make_git_run_a_program(write):
    root = write(empty("src/a.py"))
    git("init")
    git("add", ".")
    git("config", "core.fsmonitor", f"touch '{root.as_posix()}/ran' #")
    assert found(".") == found("src") == ["src/a.py"]
    assert not (root / "ran").exists()


@pytest.mark.skipif(os.name != "posix" or os.getuid() == 0, reason="needs permissions that bind")
def test_an_unreadable_folder_is_kept_for_the_report(write, anywhere):
    root = write({".gitignore": "database/", **empty("src/locked/a.py src/database/a.py")})
    for name in ("locked", "database"):
        (root / "src" / name).chmod(0)
    assert found(".") == found("src") == ["src/locked"]


def test_a_script_is_known_by_its_shebang(write):
    write(
        {"a": "#!/usr/bin/env python\r\n", "b": "#!/opt/bin/python3.12 -u\n", "c.txt": "#!python\n"}
    )
    write({"d": "#!/opt/python/bin/sh\npython a\n", "e": b"\xff\0", ".py": "", "Makefile": ""})
    assert found(".") == ["a", "b"]


def test_forcing_agrees_with_the_walk(write, monkeypatch):
    names = "a.py venv/lib/a.py own/pyvenv.cfg own/a.py old/kept.py old/own/a.py"
    root = write({f"venv/project/{name}": "" for name in names.split()})
    monkeypatch.chdir(root / "venv/project")
    Path("pyproject.toml").write_text('tool.leaklint.exclude = ["old/", "!old/kept.py"]')
    Path("old/own/pyproject.toml").write_text("[tool.leaklint]")
    assert found(*Path().rglob("*.py"), force_exclude=True) == found(".") == ["a.py"]
    assert found(".", force_exclude=True) == ["a.py"]


@pytest.mark.parametrize("pattern", ["[z-a]", "[Untitled-1].ipynb", "!"])
def test_a_malformed_exclude_is_refused(pattern):
    with pytest.raises(ConfigError, match="Invalid pattern"):
        typed_patterns([pattern])
