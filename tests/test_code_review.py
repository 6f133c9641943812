"""SARIF and GitHub's annotations: right places, and the user's text kept as text."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

from leaklint import Diagnostic, Position, Related, Span
from leaklint.engine.result import Report
from leaklint.frontends.cli import main
from leaklint.report import FORMATS

FIT, SPLIT = "StandardScaler().fit_transform(X)", "train_test_split(X)"


def run(form, *arguments, stdin=None):
    result = CliRunner().invoke(main, ["--output-format", form, *arguments], input=stdin)
    assert result.exit_code == 1, result.output
    return result.stdout


def results(*arguments, stdin=None):
    return json.loads(run("sarif", *arguments, stdin=stdin))["runs"][0]["results"]


def marked(location):
    """The text that a viewer would highlight."""
    physical = location["physicalLocation"]
    region, path = physical["region"], Path(unquote(physical["artifactLocation"]["uri"]))
    assert region["startLine"] == region["endLine"]
    line = path.read_text(encoding="utf-8-sig").split("\n")[region["startLine"] - 1]
    return line[region["startColumn"] - 1 : region["endColumn"] - 1]


def parsed(command):
    level, properties, message = re.fullmatch(r"::(\w+) ([^:]*)::(.*)\n", command).groups()
    pairs = (pair.split("=", 1) for pair in properties.split(","))
    return level, {key: unquote(value) for key, value in pairs}, unquote(message)


def made_up(form, text, name="a.py", end_row=1):
    span = Span(Path.cwd() / name, None, Position(1, 2), Position(end_row, 3))
    found = Diagnostic("LK101", "a", "warning", text, text, span, text, (Related(text, span),))
    return FORMATS[form].findings(Report((found,), {}, 1))


def test_sarif_has_the_rule_and_the_trace(write, leak):
    write({"a b#é.py": leak})
    [log] = json.loads(run("sarif"))["runs"]
    [result] = log["results"]
    rules = log["tool"]["driver"]["rules"]
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"] == "LK101"
    assert all(0 < len(rule["fullDescription"]["text"]) <= 1000 for rule in rules)
    assert [marked(location) for location in result["locations"]] == [FIT]
    assert [(r["id"], marked(r)) for r in result["relatedLocations"]] == [(1, SPLIT)]
    assert "[split here](1)" in result["message"]["text"]
    flow = result["codeFlows"][0]["threadFlows"][0]["locations"]
    assert [marked(step["location"]) for step in flow] == [FIT, SPLIT]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("as_lines", [False, True])
def test_a_notebook_is_marked_in_its_raw_text(write, notebook, leak, indent, as_lines):
    first, _, second = leak.replace("X = St", '_ = "é\\t😀"; X = St').partition("X_train")
    sources = [s.splitlines(True) if as_lines else s for s in (first, "X_train" + second)]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    data = json.loads(notebook({"cell_type": "markdown", "source": FIT}, *cells))
    write({"n.ipynb": "\ufeff" + json.dumps(data, indent=indent).replace("\n", "\r\n")})
    [result] = results()
    assert [marked(result["locations"][0]), marked(result["relatedLocations"][0])] == [FIT, SPLIT]
    assert result["message"]["text"].startswith("Cell 2, line 5: ")
    _, properties, message = parsed(run("github"))
    region = result["locations"][0]["physicalLocation"]["region"]
    assert int(properties["line"]) == region["startLine"]
    assert int(properties["col"]) == region["startColumn"]
    assert message.startswith("n.ipynb:cell 2:5:")


def test_a_notebook_that_is_not_saved_is_marked_at_its_start(write, notebook, leak):
    write({"n.ipynb": json.dumps(json.loads(notebook("x = 1\n" * 9)), indent=1)})
    for name in ("n.ipynb", "missing.ipynb"):
        [result] = results("--stdin-filename", name, stdin=notebook(leak))
        assert set(result["locations"][0]["physicalLocation"]["region"].values()) == {1}


def test_paths_start_at_the_root_of_the_repository(write, leak, monkeypatch):
    root = write({".git/HEAD": "", "ml/vendored/.git": "", "ml/vendored/a.py": leak})
    monkeypatch.chdir(root / "ml")
    [result] = results("vendored/a.py")
    artifact = result["locations"][0]["physicalLocation"]["artifactLocation"]
    assert artifact["uri"] == parsed(run("github", "vendored/a.py"))[1]["file"]
    assert artifact["uri"] == "ml/vendored/a.py"


def test_fingerprints_survive_a_move(write, leak):
    write({"a.py": leak})
    [before] = results()
    write({"a.py": "# A new comment\n\n" + leak.replace("transform(X)", "transform(\n  X,\n)")})
    [after] = results()
    assert before["locations"] != after["locations"]
    assert before["partialFingerprints"] == after["partialFingerprints"]


def test_code_in_a_sarif_message_is_no_link_and_no_placeholder():
    [result] = json.loads(made_up("sarif", "f[k](1) {0}"))["runs"][0]["results"]
    literal = r"f\[k\](1) {{0}}"
    assert result["message"]["text"] == f"{literal} \\[low impact\\]\n[{literal}](1)\n{literal}"


def test_a_github_command_cannot_be_broken_out_of(write):
    nasty = "50%0A, a::b\r\n::error::c"
    level, properties, message = parsed(made_up("github", nasty, f"{nasty}.py"))
    assert (level, properties["file"]) == ("warning", f"{nasty}.py")
    assert message.endswith(f"help: {nasty}")


def test_github_gets_columns_only_on_a_single_line():
    assert parsed(made_up("github", "x"))[1]["col"] == "2"
    assert parsed(made_up("github", "x", end_row=2))[1].keys() == {
        "title",
        "file",
        "line",
        "endLine",
    }


def test_sarif_says_where_its_paths_start(write, leak, monkeypatch):
    root = write({"b/.git": "", "b/ml/x.py": leak, "a/.git": "", "a/y.py": leak})
    monkeypatch.chdir(root / "b/ml")
    [log] = json.loads(run("sarif", ".", "../../a"))["runs"]
    bases = log["originalUriBaseIds"]
    assert bases["%SRCROOT%"] == {"uri": f"{(root / 'b').as_uri()}/"}
    files = [r["locations"][0]["physicalLocation"]["artifactLocation"] for r in log["results"]]
    uris = [bases[file["uriBaseId"]]["uri"] + file["uri"] for file in files]
    assert uris == [(root / name).as_uri() for name in ("a/y.py", "b/ml/x.py")]


def test_github_can_tell_two_equal_findings_apart(write, leak):
    write({"a.py": leak + leak})
    assert len({r["partialFingerprints"]["primaryLocationLineHash"] for r in results()}) == 2
