from pathlib import Path

import pytest
from command import places, run

FIT = "X = StandardScaler().fit_transform(X)"
COMMENT = "  # leaklint: ignore[LK101]"


@pytest.mark.parametrize("option", ["--add-ignore", "--add-noqa"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_comment_is_added_and_only_once(write, leak, option, line_end):
    write({"a.py": leak.replace("\n", line_end), "b.py": leak})
    assert "ignore 1 finding in 1 file" in run(option, "a.py").stderr
    assert run(option, "a.py").exit_code == 0
    assert Path("a.py").read_bytes().decode() == leak.replace(FIT, FIT + COMMENT).replace(
        "\n", line_end
    )
    assert Path("b.py").read_text() == leak


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FIT + "  # noqa: E501", FIT + "  # noqa: E501" + COMMENT + " old"),
        (FIT + "  # leaklint: ignore[LK105] why", FIT + "  # leaklint: ignore[LK105, LK101] why"),
        (FIT + "; s = '''\n'''", FIT + "; s = '''\n'''" + COMMENT + " old"),
        (FIT + " - X.mean()", FIT + " - X.mean()  # leaklint: ignore[LK101, LK105] old"),
    ],
)
def test_a_statement_gets_one_comment(write, leak, before, after):
    write({"a.py": leak.replace(FIT, before)})
    assert run("--add-ignore=old").exit_code == 0
    assert Path("a.py").read_text() == leak.replace(FIT, after)


def test_notebooks_of_each_kind_get_it(write, leak, notebook):
    def files(text):
        indented = "".join(f"  {line}\n" for line in text.splitlines())
        return {
            "a.ipynb": notebook(*text.splitlines()),
            "b.qmd": f"- A\n  ```{{python}}\n{indented}  ```\n",
            "c.py": "# %%\n" + text.replace(FIT, f"# %time {FIT}"),
        }

    write(files(leak))
    assert run("--add-ignore").exit_code == 0
    for name, text in files(leak.replace(FIT, FIT + COMMENT)).items():
        assert Path(name).read_text() == text


def test_code_that_was_not_read_is_not_accepted(write):
    write({"a.py": "f("})
    assert run("--add-ignore").exit_code == 1
    assert places() == [("LK001", "a.py", None, 1)]


@pytest.mark.parametrize("more", [["--fix"], ["-"], ["--add-ignore=a\nimport os"]])
def test_wrong_usage_changes_nothing(write, leak, more):
    write({"a.py": leak})
    assert run("--add-ignore", *more).exit_code == 2
    assert Path("a.py").read_text() == leak
