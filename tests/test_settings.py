"""Settings: where they come from, what they mean, and how mistakes are explained."""

import pytest

from leaklint import ConfigError
from leaklint.config.contract import Contract, Declarations
from leaklint.config.lookup import Config, Overrides
from leaklint.config.selection import Selection


@pytest.fixture(autouse=True)
def few_rules(monkeypatch):
    """A registry of its own keeps these tests apart from the growing list of rules."""
    names = {"LK001": "a", "LK101": "early-fit", "LK102": "b", "LK301": "c", "LK502": "d"}
    monkeypatch.setattr("leaklint.config.selection.NAMES", names)


@pytest.fixture
def settings(write):
    def settings(toml, **selection):
        root = write({"pyproject.toml": f"[tool.leaklint]\n{toml}"})
        return Config(Overrides(Selection(**selection))).settings_for(root / "a.py")

    return settings


@pytest.mark.parametrize(
    ("toml", "options", "codes"),
    [
        ("", {}, "LK001 LK101 LK102 LK301"),
        ('select = ["LK1"]', {}, "LK001 LK101 LK102"),
        ('select = ["early-fit"]\nignore = ["LK001"]', {}, "LK101"),
        ('select = ["ALL"]\nignore = ["lk1"]', {}, "LK001 LK301 LK502"),
        ('extend-select = ["LK5"]', {}, "LK001 LK101 LK102 LK301 LK502"),
        ('select = ["LK101"]\nignore = ["LK1"]', {}, "LK001 LK101"),
        ('select = ["LK101"]\nignore = ["LK101"]', {}, "LK001"),
        ('ignore = ["LK101"]', {"select": ("LK1",)}, "LK001 LK101 LK102"),
        ('select = ["LK3"]', {"extend_select": ("LK502",)}, "LK001 LK301 LK502"),
        ('select = ["LK101"]', {"ignore": ("LK1",)}, "LK001"),
    ],
)
def test_selection(settings, toml, options, codes):
    assert sorted(settings(toml, **options).codes) == codes.split()


@pytest.mark.parametrize(
    ("toml", "explanation"),
    [
        ("selct = []", "Unknown key `selct` in [tool.leaklint]. Did you mean `select`?"),
        ("extend_select = []", "Did you mean `extend-select`?"),
        ("zzz = 1", "The keys are: select,"),
        ('select = ["LK3011"]', "Unknown rule `LK3011`. Did you mean `LK301`?"),
        ('ignore = ["erly-fit"]', "Did you mean `early-fit`?"),
        ('ignore = [""]', "--list-rules"),
        ('select = "LK101"', "`select` in [tool.leaklint] must be a list of strings"),
        ('fail-on = "fatal"', '"error" or "warning"'),
        ('force-exclude = "yes"', "true or false"),
        ('splitters = ["my split"]', "dotted names"),
        ('exclude = ["!"]', "pattern"),
        ('per-file-ignores = { "a.py" = ["XY9"] }', "Unknown rule `XY9`"),
        ("contract = 3", "`tool.leaklint.contract` must be a table"),
        ('contract.taget = "y"', "Did you mean `target`?"),
        ('contract.forbidden = "id"', "a list of strings"),
        ('per-file-contracts."a/".time = 1', "the name of a column"),
        ("select = [", "Not valid TOML"),
    ],
)
def test_mistakes_are_explained(settings, toml, explanation):
    with pytest.raises(ConfigError, match=r"pyproject\.toml") as raised:
        settings(toml)
    assert explanation in str(raised.value)


def test_the_nearest_file_with_a_leaklint_table_applies(write):
    root = write(
        {
            "pyproject.toml": '\ufeff[tool.leaklint]\r\nfail-on = "error"',
            "plain/pyproject.toml": "[project]",
            "own/pyproject.toml": "[tool.leaklint]",
        }
    )
    assert Config().settings_for(root / "plain/deep/a.py").fail_on == "error"
    assert Config().settings_for(root / "own/a.py").fail_on == "warning"
    assert Config(file=root / "pyproject.toml").settings_for(root / "own/a.py").fail_on == "error"
    with pytest.raises(ConfigError, match=r"no \[tool.leaklint\] table"):
        Config(file=root / "plain/pyproject.toml")


def test_per_file_ignores(settings, tmp_path):
    found = settings('per-file-ignores = { "*.ipynb" = ["LK1"], "!src/" = ["LK301"] }')
    assert found.codes_for(tmp_path / "src/deep/a.ipynb") == {"LK001", "LK301"}
    assert found.codes_for(tmp_path / "a.py") == {"LK001", "LK101", "LK102"}


def test_per_file_contracts_override_key_by_key(settings, tmp_path):
    found = settings("""
        contract = { target = "y", forbidden = ["id"], group = "user" }
        [tool.leaklint.per-file-contracts]
        "sales/" = { target = "units", time = "day" }
        "sales/total.py" = { group = "" }
    """)
    assert found.contract_for(tmp_path / "a.py") == Contract("y", ("id",), "user")
    assert found.contract_for(tmp_path / "sales/a.py") == Contract("units", ("id",), "user", "day")
    assert found.contract_for(tmp_path / "sales/total.py") == Contract(
        "units", ("id",), None, "day"
    )


def test_declarations(settings):
    found = settings('splitters = ["a.cut"]\ntransformers = ["a.Fit"]\nstateless = ["a.b.Fixed"]')
    assert found.declared == Declarations(("a.cut",), ("a.Fit",), ("a.b.Fixed",))
