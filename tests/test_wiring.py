"""What a project's wiring shows the user, and what bad settings files may cost."""

from pathlib import Path

import pytest
from test_project_specs import PROJECTS

from leaklint import lint_paths
from leaklint.config.lookup import Config
from leaklint.engine.executor import RunOptions
from leaklint.engine.runner import run_paths
from leaklint.frontends.lsp.buffers import Buffer, Text
from leaklint.frontends.lsp.session import Session

PROGRAM = """\
import pydoc, yaml
config = yaml.safe_load(open("params.yaml"))
df = pydoc.locate(config["step"])().fit_transform(pd.read_csv("a.csv"))
train, test = train_test_split(df - df.mean())
"""
PCA, UNIT = "step: sklearn.decomposition.PCA\n", "step: sklearn.preprocessing.Normalizer\n"


def bomb(entry):
    levels = (f"a{n + 1}: &a{n + 1} " + entry.replace("@", f"a{n}") for n in range(25))
    return "\n".join([PCA, "a0: &a0 {k: v}", *levels])


def run(*paths, **options):
    return run_paths(map(Path, paths or ["."]), Config(), RunOptions(**options))


def codes(report):
    return [found.code for found in report.diagnostics]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PCA + "a: [b", "not valid YAML"),
        (PCA.encode() + b"\0\xff\xfe", "not valid YAML"),
        (PCA + "# " + "x" * 300_000, "limit of 200 kB"),
        (bomb("[*@, *@, *@]"), "limit of 20,000 values"),
        (bomb("{<<: [*@, *@, *@]}"), "limit of 20,000 values"),
        (PCA + "a: &a [*a]", "nests deeper"),
        (PCA + "a: " + "[" * 20_000, "nests deeper"),
    ],
    ids=["broken", "binary", "enormous", "aliases", "merges", "cycle", "nested"],
)
def test_a_bad_file_costs_only_what_depended_on_it(write, content, cause):
    write({"train.py": PROGRAM, "params.yaml": content})
    report = run()
    assert codes(report) == ["LK105"]
    (loss,) = report.untraced
    assert "`params.yaml`" in loss.message
    assert cause in loss.message
    assert loss.span.start.row == 2


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + PCA.encode().replace(b"\n", b"\r\n"),
        PCA.encode("utf-16"),
        PCA.encode() + b"# caf\xe9\n",
        PCA + "run: !!python/object/apply:os.mkdir [ran]\nmore: !include other.yaml\n",
    ],
    ids=["bom", "utf-16", "latin-1", "tags"],
)
def test_a_file_as_users_save_it_is_read_and_never_evaluated(write, content):
    root = write({"train.py": PROGRAM, "params.yaml": content})
    assert codes(run()) == ["LK101", "LK105"]
    assert not (root / "ran").exists()


@pytest.mark.parametrize("name", ["../params.yaml", "link.yaml"])
def test_nothing_is_read_outside_the_project(write, name):
    program = PROGRAM.replace("params.yaml", name)
    root = write({"params.yaml": PCA, "own/pyproject.toml": "", "own/train.py": program})
    (root / "own/link.yaml").symlink_to(root / "params.yaml")
    report = run("own")
    assert codes(report) == ["LK105"]
    assert "outside the project" in report.untraced[0].message


@pytest.mark.parametrize(
    "more",
    [
        "defaults: [config, config, config]",
        "a: ${b}\nb: ${a}",
        "a0: x\n" + "".join(f"a{n + 1}: ${{a{n}}}${{a{n}}}\n" for n in range(60)),
        "".join(f"a{n}: ${{a{n + 1}}}\n" for n in range(3000)),
        "".join(f"a{n + 1}: {{b: '${{a{n}}}', c: '${{a{n}}}'}}\n" for n in range(28)),
    ],
    ids=["defaults", "cycle", "text", "chain", "nodes"],
)
def test_references_that_do_not_end(write, more):
    program = """\
import hydra, omegaconf
@hydra.main(config_path=".", config_name="config")
def main(config):
    step = hydra.utils.get_class(omegaconf.OmegaConf.merge(config, config).step)
    train, test = train_test_split(step().fit_transform(pd.read_csv("a.csv")))
"""
    write({"train.py": program, "config.yaml": PCA + more})
    assert codes(run()) == ["LK101"]


def test_a_settings_file_is_part_of_the_cache_key(write):
    cache = {}
    write({"train.py": PROGRAM})
    assert codes(run(cache=cache)) == ["LK105"]
    write({"params.yaml": PCA})
    assert codes(run(cache=cache)) == ["LK101", "LK105"]
    write({"params.yaml": UNIT})
    assert codes(run(cache=cache)) == ["LK105"]


def test_an_edit_to_a_settings_file_refreshes_the_editor(write):
    path = write({"train.py": PROGRAM, "params.yaml": UNIT}) / "train.py"
    session, buffers = (
        Session(Config),
        {path: Buffer(path, {None: Text(path.as_uri(), 1, PROGRAM)})},
    )
    assert codes(session.check(buffers).report) == ["LK105"]
    write({"params.yaml": PCA})
    assert codes(session.check(buffers).report) == ["LK101", "LK105"]


def test_an_import_that_is_not_found_names_the_setting_that_mends_it(write):
    steps = "def centre(df):\n    return df - df.mean()\n"
    program = "from steps import centre\na, b = train_test_split(centre(pd.read_csv('a.csv')))"
    write({"pyproject.toml": "", "python/steps.py": steps, "train.py": program})
    (loss,) = run().untraced
    assert loss.help == 'Set `src = ["python"]` in [tool.leaklint].'
    write({"pyproject.toml": '[tool.leaklint]\nsrc = ["python"]'})
    assert (codes(run()), run().untraced) == (["LK105"], ())


def test_a_finding_shows_each_handover_and_the_setting_that_it_needs(write):
    prepare = """\
import json
df = pd.read_csv("a.csv")
if json.load(open("config.json"))["steps"]["centre"]:
    df = df - df.mean()
df.to_csv("ready.csv")
"""
    train = "df = pd.read_csv('ready.csv')\na, b = train_test_split(df)"
    write({"config.json": '{"steps": {"centre": false}}', "prepare.py": prepare, "train.py": train})
    (found,) = lint_paths(".")
    assert found.message.endswith("when `steps.centre` is on")
    assert [(r.span.path.name, r.span.start.row, r.message) for r in found.related] == [
        ("train.py", 2, "split here"),
        ("prepare.py", 5, "handed on as `ready.csv`"),
        ("train.py", 1, "`ready.csv` is taken up here"),
        ("prepare.py", 3, "only when `steps.centre` is on"),
    ]


@pytest.mark.parametrize("files", PROJECTS)
def test_the_file_that_holds_a_leak_shows_it_when_named_alone(files, write, notebook):
    """As the hook and an editor name it. Without a root, only a file's neighbours are known."""
    texts = {n: notebook(text) if n.endswith(".ipynb") else text for n, text in files.items()}
    root = write({".git/HEAD": "", **texts})
    whole = {(d.code, d.span) for d in lint_paths(root)}
    for path in {span.path for _, span in whole}:
        alone = {(d.code, d.span) for d in lint_paths(path)}
        assert {found for found in whole if found[1].path == path} <= alone


@pytest.mark.parametrize(
    "code",
    [
        "import dvc.api\ndvc.api.params_show('\\0')",
        "import kedro.pipeline\nnodes = [*kedro.pipeline.Pipeline([])]",
    ],
)
def test_an_odd_use_of_a_framework_costs_no_finding(write, leak, code):
    write({"train.py": leak + code})
    assert codes(run()) == ["LK101"]
