"""The pool of workers, and the promise that no file of the user's is run."""

import gc
import multiprocessing
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import libcst as cst
import pytest
from command import COMMAND

from leaklint.config.lookup import Config
from leaklint.engine import workers
from leaklint.engine.runner import run_paths

ROOT = Path(__file__).parent.parent
METHODS = ["fork", "forkserver", "spawn"] if sys.platform == "linux" else ["spawn"]


def work(job):
    if job == "die":
        os._exit(3)
    if job == "raise":
        raise ValueError(job)
    return job, os.getpid(), Path.cwd()


@pytest.fixture(params=METHODS)
def pool(request, monkeypatch):
    monkeypatch.setattr(workers, "START_METHOD", request.param)
    with closing(workers.Pool(work, int, lambda job, cause: cause)) as pool:
        yield pool
    assert multiprocessing.active_children() == []


def test_workers_serve_batch_after_batch_in_the_current_folder(pool):
    first, second = ({result[1:] for _, result in pool.run(range(6), 2)} for _ in range(2))
    assert first == second
    assert [folder for _, folder in first] == [Path.cwd()] * 2


def test_a_death_costs_one_job(pool):
    results = dict(pool.run(["a", "die", "b"], 1))
    assert (results["a"][0], results["die"], results["b"][0]) == ("a", "exit status 3", "b")


def test_a_batch_that_raised_leaves_no_answer_behind(pool):
    with pytest.raises(ValueError, match="raise"):
        list(pool.run(["raise", *range(9)], 2))
    assert {job: result[0] for job, result in pool.run("ab", 2)} == {"a": "a", "b": "b"}


def test_the_number_of_workers_is_capped(pool, monkeypatch):
    monkeypatch.setattr(workers, "MAX_WORKERS", 1)
    assert len({result[1] for _, result in pool.run(range(4), 4)}) == 1


@pytest.fixture
def traps(write, leak):
    """A leak among modules that leave a mark if they are run. Returns the marks."""
    names = """signal click json typing dataclasses pathlib multiprocessing pickle libcst select
        __future__ sitecustomize subprocess asyncio pygls winreg"""
    root = write({"train.py": leak})
    write({f"{name}.py": f"open({str(root / name)!r} + '.ran', 'w')" for name in names.split()})
    return lambda: [mark.stem for mark in root.glob("*.ran")]


@pytest.mark.parametrize("options", [["--no-cache"], ["--lsp"]])
def test_python_m_runs_no_file_of_the_current_folder(traps, options):
    done = subprocess.run([*COMMAND, *options], input=b"", capture_output=True)
    assert traps() == []
    assert b"Traceback" not in done.stderr
    assert b"LK101" in done.stdout or options == ["--lsp"]


@pytest.mark.parametrize("flags", [[], ["-E"]])
@pytest.mark.parametrize("method", METHODS)
def test_no_worker_runs_a_file_of_the_current_folder(traps, tmp_path_factory, method, flags):
    script = tmp_path_factory.mktemp("bin") / "command.py"
    script.write_text(f"""
import sys
sys.path.insert(1, {str(ROOT)!a})
from leaklint.__main__ import main
from leaklint.engine import workers
workers.START_METHOD = {method!r}
if __name__ == "__main__":
    main()
""")
    done = subprocess.run([sys.executable, *flags, script], capture_output=True)
    assert traps() == []
    assert b"LK101" in done.stdout


def test_pythonpath_does_not_bring_the_current_folder_back(traps):
    Path("sitecustomize.py").unlink()  # Python itself runs this one, when it is told to.
    path = os.pathsep.join([".", str(ROOT), str(Path.cwd())])
    done = subprocess.run(COMMAND, env={**os.environ, "PYTHONPATH": path}, capture_output=True)
    assert traps() == []
    assert b"LK101" in done.stdout


def test_the_library_leaves_the_path_of_its_host_alone(write):
    program = """
import sys
before = list(sys.path)
import leaklint
from leaklint import *
assert lint_source("") == [] and sys.path == before and "Span" in dir(leaklint)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_an_analysis_leaves_no_tree_for_the_garbage_collector(write, leak):
    helper = "def columns(df):\n    return [c for c in df if c]\ncolumns(X)\n"
    path = write({"a.py": leak + helper}) / "a.py"
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(each, cst.FunctionDef) for each in gc.get_objects())
        assert run_paths([path], Config()).diagnostics
        assert sum(isinstance(each, cst.FunctionDef) for each in gc.get_objects()) == before
    finally:
        gc.enable()
