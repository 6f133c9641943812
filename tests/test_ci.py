"""The formats that CI services read, and the steps of the GitHub action and the GitLab job."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from command import run

from leaklint.core.diagnostic import Diagnostic, Position, Related, Span
from leaklint.engine.result import Report
from leaklint.report import FORMATS

ROOT = Path(__file__).parent.parent
needs_bash = pytest.mark.skipif(
    os.name == "nt" or not shutil.which("jq"), reason="needs bash and jq"
)


def output(form, *arguments):
    return run("--output-format", form, *arguments).stdout


def test_json_lines_has_the_objects_of_json(write, leak):
    write({"a.py": leak, "b.py": leak})
    for more in ((), ("--statistics",)):
        lines = output("json-lines", *more).splitlines()
        assert list(map(json.loads, lines)) == json.loads(output("json", *more))


@pytest.mark.parametrize("form", FORMATS)
def test_each_format_replaces_its_own_file(write, leak, form):
    write({"a.py": leak})
    assert [run("--output-format", form, "-o", "out").exit_code for _ in range(2)] == [1, 1]


def test_gitlab_tells_copies_apart_and_knows_them_after_a_move(write, leak, notebook):
    indented = json.dumps(json.loads(notebook(*leak.splitlines())), indent=1)
    write({"a.py": leak, "b.py": leak, "c.ipynb": indented})
    first, second, cell = json.loads(output("gitlab"))
    assert (first["check_name"], first["severity"]) == ("LK101", "minor")
    assert first["location"] == {"path": "a.py", "lines": {"begin": 5, "end": 5}}
    assert "fit_transform" in indented.splitlines()[cell["location"]["lines"]["begin"] - 1]
    assert first["fingerprint"] != second["fingerprint"]
    write({"a.py": f"\n{leak}"})
    assert json.loads(output("gitlab"))[0]["fingerprint"] == first["fingerprint"]


def test_junit_has_a_test_of_its_own_name_for_each_finding(write, leak):
    fills = """X["<é>"] = X["a"].fillna(X["]]>\x1b&"].mean())\n""" * 2
    write({"a&b.py": leak.replace("X_train,", fills + "X_train,")})
    text = output("junit")
    root = ElementTree.fromstring(text)
    cases = root.findall("testsuite/testcase")
    assert text.isascii() and len({case.get("name") for case in cases}) == len(cases) > 1
    assert (root.get("failures"), cases[0].get("classname")) == (str(len(cases)), "a&b.py")
    assert r"]]>\x1b&" in cases[-1].find("failure").text


def test_a_clean_run_is_one_passed_test(write):
    write({"a.py": ""})
    [case] = ElementTree.fromstring(output("junit")).iter("testcase")
    assert len(case) == 0


def test_sarif_says_when_github_will_refuse_it(write, leak, monkeypatch):
    write({"a.py": leak, "b.py": leak})
    assert run("--output-format", "sarif").stderr == ""
    for limit, words in (("_MOST_BYTES", "when gzipped"), ("_MOST_RESULTS", "2 results")):
        monkeypatch.setattr(f"leaklint.report.sarif.{limit}", 1)
        result = run("--output-format", "sarif")
        assert words in result.stderr
        assert len(json.loads(result.stdout)["runs"][0]["results"]) == 2


def test_a_sarif_result_has_no_more_places_than_github_shows():
    span = Span(Path.cwd() / "a.py", None, Position(1, 1), Position(1, 2))
    found = Diagnostic("LK105", "a", "error", "m", "h", span, "", (Related("again", span),) * 2000)
    [result] = json.loads(FORMATS["sarif"].findings(Report((found,), {}, 1)))["runs"][0]["results"]
    assert len(result["relatedLocations"]) == 99
    assert "and 1901 more places" in result["message"]["text"]


def shell(script, **variables):
    folder = Path(sys.executable).parent
    variables |= {"PATH": f"{folder}:{os.environ['PATH']}", "LEAKLINT": str(folder / "leaklint")}
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@needs_bash
def test_the_action_reports_only_what_is_new_and_fails_on_it(write, leak):
    root = write({"old.py": leak})
    run("--write-baseline", "known.json")
    write({"new.py": leak})
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    scripts = [step["run"] for step in steps if "ARGS" in step.get("env", ())]
    done = [shell(s, ARGS="--baseline known.json", RUNNER_TEMP=str(root)) for s in scripts]
    assert [each.returncode for each in done] == [0, 0, 1]
    assert done[-1].stdout.count("::error") == 1 and "file=new.py" in done[-1].stdout
    assert len(json.loads(Path("leaklint.sarif").read_text())["runs"][0]["results"]) == 1
    assert "Silenced by the baseline" in Path("audit.html").read_text()


@needs_bash
@pytest.mark.parametrize(("arguments", "count"), [("", 1), ("--min-impact high", 0)])
def test_the_gitlab_job_writes_its_report_and_fails_on_a_finding(write, leak, arguments, count):
    write({"a.py": leak})
    job = list(yaml.safe_load_all((ROOT / "templates/leaklint.yml").read_text()))[1]["leaklint"]
    assert shell("\n".join(job["script"]), LEAKLINT_ARGS=arguments).returncode == count
    assert len(json.loads(Path(job["artifacts"]["reports"]["codequality"]).read_text())) == count
