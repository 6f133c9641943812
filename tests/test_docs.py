"""The documentation keeps up with the code."""

import re
import tomllib
from pathlib import Path

from leaklint.config.settings import CONTRACT_KEYS, KEYS, parse_settings
from leaklint.frontends.cli import main
from leaklint.report.catalogue import rules_page

DOCS = Path(__file__).parent.parent / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def test_the_rules_page_is_current():
    renew = "python -m leaklint.report.catalogue > docs/rules.md"
    assert page("rules.md") == rules_page(), f"Run: {renew}"


def test_every_option_is_documented():
    options = [name for option in main.params for name in option.opts if name.startswith("--")]
    assert [name for name in options if f"`{name}" not in page("command-line.md")] == []


def test_every_setting_is_documented():
    assert [k for k in KEYS + CONTRACT_KEYS if f"`{k}`" not in page("configuration.md")] == []


def test_the_example_settings_are_valid():
    examples = re.findall(r"```toml\n(.*?)```", page("configuration.md"), re.DOTALL)
    tables = [tomllib.loads(example)["tool"].get("leaklint") for example in examples]
    assert [parse_settings(table, DOCS) for table in tables if table]
