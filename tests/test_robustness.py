"""Whatever a file, a terminal or the user does, the other files keep their results."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command import COMMAND, places, run, spawn

from leaklint import lint_source
from leaklint.engine import linter

CASES = Path(__file__).parent / "cases"

pytestmark = pytest.mark.skipif(not Path("/proc").is_dir(), reason="needs Linux")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_file_that_kills_its_process_costs_no_other(write, leak, monkeypatch, jobs):
    def judge(document, *arguments, judge=linter.judge):
        if document.path.name == "b.py":
            os.kill(os.getpid(), signal.SIGKILL)
        return judge(document, *arguments)

    monkeypatch.setattr(linter, "judge", judge)
    write(dict.fromkeys(("a.py", "b.py", "c.py"), leak + "#" * 20000))
    assert [place[:2] for place in places("--jobs", jobs)] == [
        ("LK101", "a.py"),
        ("LK001", "b.py"),
        ("LK101", "c.py"),
    ]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_job_that_waits_behind_a_deadly_one_is_run_all_the_same(write, leak, monkeypatch, jobs):
    deadly = ("03.py", "04.py", "09.py")

    def judge(document, *arguments, judge=linter.judge):
        if document.path.name in deadly:
            os.kill(os.getpid(), signal.SIGKILL)
        return judge(document, *arguments)

    monkeypatch.setattr(linter, "judge", judge)
    names = [f"{number:02}.py" for number in range(30)]
    write(dict.fromkeys(names, leak + "#" * 2000))
    assert [place[:2] for place in places("--jobs", jobs)] == [
        ("LK001" if name in deadly else "LK101", name) for name in names
    ]


def test_a_deadly_module_costs_none_of_those_that_share_its_job(write, leak, monkeypatch):
    def judge(document, *arguments, judge=linter.judge):
        if document.path.name == "3.py":
            os.kill(os.getpid(), signal.SIGKILL)
        return judge(document, *arguments)

    monkeypatch.setattr(linter, "judge", judge)
    write({f"{n}.py": "def f():\n  " + leak.replace("\n", "\n  ") for n in range(10)})
    assert [place[0] for place in places()] == ["LK101"] * 3 + ["LK001"] + ["LK101"] * 6


def test_output_is_the_same_whatever_the_jobs_the_cache_and_the_hash_seed():
    runs = [("--jobs=1", "--no-cache"), ("--jobs=2",), ("--jobs=3",)]  # the last one is warm
    outputs = [
        spawn(str(CASES), *options, PYTHONHASHSEED=str(seed)).communicate()
        for seed, options in enumerate(runs)
    ]
    assert outputs[0] == outputs[1] == outputs[2]
    assert b"LK101" in outputs[0][0]


@pytest.mark.parametrize("name", ["a b'\"$.py", "数据.py", "-x.py", "a\nb\x1b[2J.py", "\udcff.py"])
@pytest.mark.parametrize("form", ["full", "concise", "json", "sarif", "github", "html"])
def test_odd_characters_in_a_path(write, leak, name, form):
    write({name: leak})
    result = run("--output-format", form)
    assert (result.exit_code, "LK101" in result.stdout, "\x1b" in result.stdout) == (1, True, False)


def test_a_link_to_itself_is_reported(write, leak):
    root = write({"a.py": leak})
    (root / "loop.py").symlink_to("loop.py")
    assert [place[:2] for place in places()] == [("LK101", "a.py"), ("LK001", "loop.py")]


def test_a_closed_pipe_is_no_error(write, leak):
    write({"a.py": leak})
    with spawn() as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


@pytest.fixture
def long_run(write, leak):
    """A run in a process group of its own, once it has two workers."""
    write({f"{number}.py": leak + "x = y\n" * 2000 for number in range(200)})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "--jobs=2"], process_group=0, **pipes) as process:
        while len(living_in(process.pid)) < 3:
            assert process.poll() is None
            time.sleep(0.02)
        yield process


def living_in(group):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group, *_ = status.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        found += [status.parent.name] if int(its_group) == group and state != "Z" else []
    return found


def test_ctrl_c_leaves_no_worker_and_no_traceback(long_run):
    os.killpg(long_run.pid, signal.SIGINT)
    assert (long_run.communicate(), long_run.returncode) == ((b"", b""), 130)
    assert living_in(long_run.pid) == []


def test_workers_end_when_the_run_is_killed(long_run):
    long_run.kill()
    assert long_run.communicate() == (b"", b"")  # The pipes close with the last worker.


def test_a_number_in_a_query_may_be_longer_than_python_reads():
    query = f"SELECT * FROM t WHERE a = {'9' * 5000}"
    source = f"import pandas as pd\nrows = pd.read_sql({query!r}, con)\nRidge().fit(rows, labels)\n"
    assert lint_source(source) == []
