"""leaklint works away from its checkout: from a wheel, and as a pre-commit hook."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.installs

ROOT = Path(__file__).parent.parent
SHIPPED = ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")


def run(*command, **options):
    # Under a Git hook, Git's variables would point these commands at the developer's repository.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return subprocess.run(command, capture_output=True, text=True, env=environment, **options)


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def commit_all(folder):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    succeed("git", "init", cwd=folder)
    succeed("git", "add", ".", cwd=folder)
    succeed("git", *identity, "commit", "--no-gpg-sign", "--no-verify", "-m", "Start", cwd=folder)


@pytest.fixture
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "leaklint", folder / "leaklint", ignore=caches)
    for name in SHIPPED:
        shutil.copy(ROOT / name, folder)
    return folder


def test_a_wheel_needs_only_its_own_dependencies(checkout, write, leak, notebook):
    root = write({"n.ipynb": notebook(leak)})
    scripts = root / "env" / ("Scripts" if os.name == "nt" else "bin")
    succeed(sys.executable, "-m", "venv", root / "env")
    succeed(scripts / "pip", "wheel", "--no-deps", "--wheel-dir", "dist", checkout)
    succeed(scripts / "pip", "install", "--no-compile", *root.glob("dist/*.whl"))
    done = run(scripts / "leaklint")
    assert done.returncode == 1
    assert "error[LK101]" in done.stdout, done.stderr
    assert "n.ipynb:cell 1:5:5" in done.stdout


@pytest.mark.skipif(shutil.which("git") is None, reason="pre-commit needs Git")
def test_the_pre_commit_hook(checkout, write, leak, notebook, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    root = write({"a.py": leak, "n.ipynb": notebook(leak), "old/b.py": leak, "notes.txt": "x = ("})
    write({"-old.py": leak, "--fix.py": leak, "site.wsgi": leak, "venv/c.py": leak})
    write({"train": f"#!/usr/bin/env python\n{leak}", "Makefile": "all:", "SConstruct": leak})
    write({"pyproject.toml": 'tool.leaklint.exclude = ["old"]'})
    commit_all(checkout)
    commit_all(root)
    done = run(sys.executable, "-m", "pre_commit", "try-repo", checkout, "leaklint", "--all-files")
    assert done.returncode == 1
    assert "Found 5 errors (5 files checked)" in done.stdout, done.stdout + done.stderr
    assert "a.py:5:5" in done.stdout
    assert "n.ipynb:cell 1:5:5" in done.stdout
