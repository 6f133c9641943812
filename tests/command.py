"""Runs the command: in this process where that will do, and as a process of its own."""

import json
import os
import subprocess
import sys

from click.testing import CliRunner

from leaklint.engine.executor import RunOptions
from leaklint.frontends import passes
from leaklint.frontends.cli import main

AUDIT = RunOptions(short_cut=False, passes=[passes.audit])
COMMAND = [sys.executable, "-m", "leaklint"]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


def places(*arguments, stdin=None):
    found = json.loads(run("--output-format", "json", *arguments, stdin=stdin).stdout)
    return [
        (d["code"], d["filename"].replace(os.sep, "/"), d["cell"], d["location"]["row"])
        for d in found
    ]


def spawn(*arguments, **environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *arguments], env=os.environ | environment, **pipes)
