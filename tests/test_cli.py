"""The command, as a user runs it."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest
from command import COMMAND, places, run

from leaklint import __version__
from leaklint.rules import RULES

BROKEN = "x = (\n"
PASSTHROUGH = """\
from sklearn.compose import ColumnTransformer
ColumnTransformer([], remainder="passthrough")
"""


def test_a_leak_gets_a_frame_and_a_summary(write, leak):
    write({"train.py": leak})
    result = run("--no-cache")
    assert result.exit_code == 1
    assert result.stdout.startswith("error[LK101]: ")
    assert "5 | X = StandardScaler().fit_transform(X)" in result.stdout
    assert "6 | X_train, X_test = train_test_split(X)" in result.stdout
    assert result.stderr.startswith("Found 1 error (1 file checked).")


def test_a_leak_flows_across_cells_and_past_a_broken_one(write, leak, notebook):
    *start, split = leak.splitlines()
    write({"n.ipynb": notebook("\n".join(start), BROKEN, split)})
    assert places() == [("LK101", "n.ipynb", 1, 5), ("LK001", "n.ipynb", 2, 1)]


def test_a_leak_can_be_deselected_or_suppressed(write, leak):
    write({"a.py": leak, "b.py": leak.replace("transform(X)", "transform(X)  # noqa: LK101")})
    assert places("--select", "LK3,fit-before-split") == [("LK101", "a.py", None, 5)]
    assert places("--ignore", "LK1") == places("--select", "LK3") == []
    assert places("--select", "LK3", "--extend-select", "LK101") == places()


def test_a_warning_fails_unless_told_otherwise(write):
    write({"a.py": PASSTHROUGH})
    assert (run().exit_code, run("--fail-on", "error").exit_code) == (1, 0)
    write({"pyproject.toml": 'tool.leaklint.fail-on = "error"'})
    assert (run().exit_code, run("--fail-on", "warning").exit_code) == (0, 1)


def test_a_clean_run(write):
    assert run().stderr == "No Python scripts or notebooks to lint.\n"
    write({"a.py": "x = 1"})
    result = run()
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr == "No leaks found in 1 file.\n"


def test_exit_zero_still_reports(write):
    write({"a.py": BROKEN})
    result = run("--exit-zero", "--output-format", "concise")
    assert result.exit_code == 0
    assert result.stdout == "a.py:1:5: LK001 Syntax error: '(' was never closed [high impact]\n"


@pytest.mark.parametrize(
    ("arguments", "explanation"),
    [
        (["gone.py", "--exit-zero"], "gone.py: No such file or directory"),
        (["\x1b[2Jgone.py"], "\\x1b[2Jgone.py"),
        (["--select", "unredable-input"], "Did you mean `unreadable-input`?"),
        (["--explain", "LK999"], "Unknown rule `LK999`"),
        (["--config", "gone.toml"], "gone.toml: No such file"),
        (["-", "a.py"], "Standard input"),
        (["--output-file", "a.py/out.txt", "a.py"], "a.py: File exists"),
        (["bad"], "Did you mean `ignore`?"),
    ],
)
def test_wrong_usage_exits_with_2(write, arguments, explanation):
    write({"a.py": "", "bad/pyproject.toml": "tool.leaklint.ignroe = []"})
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert explanation in result.stderr


def test_standard_input(write, notebook):
    write({"old/a.py": "", "pyproject.toml": 'tool.leaklint.exclude = ["old"]'})
    assert places("-", stdin=BROKEN) == [("LK001", "-", None, 1)]
    assert places("--stdin-filename", "n.ipynb", stdin=notebook("", BROKEN)) == [
        ("LK001", "n.ipynb", 2, 1)
    ]
    named = ("-", "--stdin-filename", "old/a.py")
    assert places(*named, stdin=BROKEN) == [("LK001", "old/a.py", None, 1)]
    assert places(*named, "--force-exclude", stdin=BROKEN) == []


def test_exclude_statistics_and_output_file(write):
    root = write({"a.py": BROKEN, "b.py": BROKEN, "c.py": BROKEN})
    result = run("--exclude", "c.py", "--statistics", "--output-file", "out/counts.txt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert (root / "out/counts.txt").read_text() == "2  LK001  unreadable-input\n"


def test_rules_are_listed_and_explained():
    assert [line.split()[0] for line in run("--list-rules").stdout.splitlines()] == sorted(RULES)
    for rule in RULES.values():
        assert rule.why.strip() in run("--explain", rule.name).stdout


def test_version():
    done = subprocess.run([*COMMAND, "--version"], capture_output=True, text=True)
    assert done.stdout == f"leaklint {__version__}\n"


def test_importing_the_command_loads_no_parser():
    code = "import sys, leaklint.frontends.cli; print({'libcst', 'nbformat'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_terminal_that_lacks_a_character(write):
    write({"a.py": "数据 = ("})
    done = subprocess.run(
        COMMAND, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "latin-1"}
    )
    assert rb"\u6570\u636e = (" in done.stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(write, no_color, coloured):
    write({"a.py": BROKEN})
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    with subprocess.Popen(COMMAND, stdout=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"LK001" in shown
    assert (b"\x1b[" in shown) is coloured
