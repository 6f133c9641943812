"""The audit page as a document: self-contained, escaped, and with links that lead somewhere."""

import json
import re
import shutil
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path

import pytest
from click.testing import CliRunner
from command import AUDIT

from leaklint.config.lookup import Config
from leaklint.engine.runner import run_paths
from leaklint.frontends.cli import main
from leaklint.report.page.picture import draw

TESTS = Path(__file__).parent
SAMPLES = TESTS.parent / "samples"


class Page(HTMLParser):
    def __init__(self, *arguments):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        result = CliRunner().invoke(main, ["--output-format", "html", "--exit-zero", *arguments])
        assert result.exit_code == 0, result.output
        self.html = result.stdout
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [value for key, value in self.attributes if key == name]


def test_the_cases_get_a_page_whose_links_stay_within_it(write):
    root = write({})
    for folder in ("inputs", "flow"):
        shutil.copytree(TESTS / "cases" / folder, root / folder)
    page = Page()
    assert "Internal error" not in page.text
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert len(page.values("href")) > 1000
    assert set(page.values("href")) <= {f"#{name}" for name in ids}
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert re.findall(r"url\([^#]|@import", page.html) == []


def test_markup_in_code_and_file_names_stays_text(write, leak):
    markup = "\"'><img src=x onerror=1>{{ 7*7 }}&amp;"
    column = "`</code></title></svg><script>\u202e"
    code = f"""\
X = X.rename(columns=str)  # </pre></style>{markup}
X[{column!r}] = X["<i>"].fillna(X["<i>"].mean())
a, b = train_test_split(X)  # \x1b[2J\u202e
from sklearn.svm import SVC
SVC().fit(a, a[{column!r}]).score(b, b[{column!r}])
"""
    source = leak.replace("data.csv", "<u>é.csv").partition("X = Standard")[0] + code
    contract = "[tool.leaklint.contract]\nforbidden = ['<marquee>']\ngroup = '<marquee>'"
    write({f"{markup}.py": source, "pyproject.toml": contract})
    page = Page()
    assert not page.tags & {"script", "img", "i", "u", "marquee"}
    assert page.values("onerror") == []
    for text in (f"{markup}.py", f"</pre></style>{markup}", "<u>é.csv", r"\x1b[2J\u202e"):
        assert text in page.text
    assert page.html.isascii() and "\u202e" not in page.text


def test_code_that_nothing_refers_to_stays_out(write, leak):
    write({"a.py": f"password = 'hunter2'\n{leak}"})
    assert "fit_transform" in Page().text
    assert "hunter2" not in Page().text


def test_a_thousand_findings_are_all_there_and_few_are_open(write, leak):
    fills = "".join(f"X['c{n}'] = X['c{n}'].fillna(X['c{n}'].mean())\n" for n in range(100))
    source = leak.replace("X = StandardScaler().fit_transform(X)\n", fills)
    write({f"{n}.py": f"{source}# {n}" for n in range(10)})
    page = Page()
    assert "1,000 errors" in page.text
    assert page.values("class").count("finding error") == 1000
    assert page.text.count("95 more findings") == 10
    assert page.values("class").count("leak") == 10


@pytest.mark.parametrize(
    ("content", "words"), [(b"\xff\xfe", "Not fully read"), ("x = 1", "No split, cross-validation")]
)
def test_a_file_without_an_experiment_is_not_called_clean(write, content, words):
    write({"a.py": content})
    text = Page().text
    assert words in text
    assert "No leak found" not in text


def test_only_a_leak_crosses_the_boundary_and_no_boxes_overlap():
    for audit in run_paths([SAMPLES], Config(), AUDIT).attachments:
        for experiment in audit.lineages:
            picture = draw(experiment, lambda span: "line 1")
            assert len(picture.edges) == sum(len(node.leaks) for node in experiment.nodes)
            assert all(edge.end < picture.boundary < picture.held_x for edge in picture.edges)
            for a, b in combinations(picture.boxes, 2):
                assert a.bottom < b.top or a.right < b.left
            assert all(box.bottom < picture.height for box in picture.boxes)


def test_a_question_is_asked_once_and_answered_in_the_contract(write, leak):
    write({"a.py": leak, "b.py": leak, "c.py": leak})
    assert Page().text.count("What is one row") == 2  # and once in the table to paste
    settings = """
    [tool.leaklint]
    contract = { group = "id", answers.unit = "An <order>." }
    per-file-contracts."c.py".answers.risks = "Drift."
    """
    write({"pyproject.toml": settings})
    text = " ".join(Page().text.split())
    assert (text.count("What is one row"), text.count("An <order>.")) == (1, 1)
    assert "2 of 10 answered" in text
    assert "Drift. for c.py Open for a.py, b.py" in text


def test_the_baseline_s_reason_is_shown(write, leak):
    write({"a.py": leak})
    CliRunner().invoke(main, ["--write-baseline", "known.json"])
    assert "No reason is given" in Page("--baseline", "known.json").text
    baseline = json.loads(Path("known.json").read_text())
    baseline["findings"][0]["reason"] = "Goes in <March>."
    write({"known.json": json.dumps(baseline)})
    assert "Goes in <March>." in Page("--baseline", "known.json").text
