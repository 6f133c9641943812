"""VS Code (as code-server, in Chromium), with the `.vsix` built as the docs say."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

EXTENSION = Path(__file__).parent / "vscode"
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Light Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "extensions.ignoreRecommendations": True,
    "telemetry.telemetryLevel": "off",
    "files.autoSave": "off",
    "editor.hover.above": False,
}
# As much of the Python extension's API as leaklint uses.
PYTHON_EXTENSION = """
const { Uri, EventEmitter } = require("vscode");
exports.activate = () => ({
  environments: {
    getActiveEnvironmentPath: () => ({ path: INTERPRETER }),
    resolveEnvironment: async ({ path }) => ({ executable: { uri: Uri.file(path) } }),
    onDidChangeActiveEnvironmentPath: new EventEmitter().event,
  },
});
"""


@pytest.fixture(scope="session")
def vsix():
    subprocess.run(["npm", "--prefix", EXTENSION, "run", "package"], check=True)
    return EXTENSION / "leaklint.vsix"


@pytest.fixture
def open_file(vsix, serve, page, project, tmp_path, monkeypatch):
    monkeypatch.setenv("EXTENSIONS_GALLERY", "{}")
    monkeypatch.setenv("VSCODE_CLI", "1")  # Keeps this PATH, and not that of a login shell.
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    code = [shutil.which("code-server"), "--extensions-dir", tmp_path / "extensions"]

    def open_file(name, *extensions):
        (tmp_path / "code-server/User").mkdir(parents=True)
        (tmp_path / "code-server/User/settings.json").write_text(json.dumps(SETTINGS))
        for extension in (vsix, *extensions):
            subprocess.run([*code, "--install-extension", extension], check=True)
        address = serve(
            *(*code, "--bind-addr", "127.0.0.1:{port}", "--auth", "none"),
            *("--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"),
        )
        page.goto(f"{address}/?folder={project}")
        # Until the built-in extensions are registered, a notebook would open as JSON.
        expect(page.locator(".python-lang-file-icon").first).to_be_visible()
        page.get_by_role("treeitem", name=name).dblclick()
        page.keyboard.press("Control+B")

    return open_file


@pytest.fixture
def not_on_path(monkeypatch):
    folders = os.environ["PATH"].split(os.pathsep)
    without = [folder for folder in folders if not shutil.which("leaklint", path=folder)]
    monkeypatch.setenv("PATH", os.pathsep.join(without))


def command(page, title):
    page.keyboard.press("F1")
    page.keyboard.type(title)
    page.get_by_role("option", name=title).first.click()


def point_at(page, locator):
    box = locator.bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + box["height"] / 2, steps=5)


def test_a_notebook(open_file, page, tmp_path):
    open_file("train.ipynb")
    squiggle = page.locator(".squiggly-error")
    expect(squiggle).to_have_count(1)

    point_at(page, squiggle)
    hover = page.locator(".monaco-hover:visible")
    expect(hover).to_contain_text("LK101 fit-before-split")
    expect(hover).to_contain_text("train.ipynb(1, 36)")
    page.screenshot(path=tmp_path / "hover.png")
    hover.get_by_text("train.ipynb(1, 36)").click()
    expect(page.locator(".monaco-editor.focused")).to_contain_text("train_test_split(X_scaled")

    page.keyboard.press("Escape")
    page.locator(".view-line", has_text="X_train, X_test").get_by_text("random_state").click()
    command(page, "Notebook: Move Cell Up")
    expect(squiggle).to_have_count(0)
    command(page, "Notebook: Move Cell Down")
    expect(squiggle).to_have_count(1)

    page.locator(".view-line", has_text="X_scaled = scaler").get_by_text("fit_transform").click()
    page.keyboard.press("Control+.")
    expect(page.get_by_text("Ignore LK101 in this statement")).to_be_visible()
    page.screenshot(path=tmp_path / "actions.png")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator(".view-line", has_text="leaklint: ignore[LK101]")).to_be_visible()
    expect(squiggle).to_have_count(0)
    page.keyboard.press("Control+Z")
    expect(squiggle).to_have_count(1)


def test_a_quarto_document(open_file, page, project):
    code = (project / "train.py").read_text()
    (project / "report.qmd").write_text(f"Some prose.\n\n```{{python}}\n{code}```\n")
    open_file("report.qmd")
    squiggle = page.locator(".squiggly-error")
    expect(squiggle).to_have_count(1)
    point_at(page, squiggle)
    expect(page.locator(".monaco-hover:visible")).to_contain_text("[low impact]")


def test_a_script_and_the_selected_interpreter(not_on_path, open_file, page, project, tmp_path):
    folder = tmp_path / "python"
    folder.mkdir()
    manifest = {"publisher": "ms-python", "name": "python", "version": "0.0.1", "main": "main.js"}
    manifest |= {"engines": {"vscode": "^1.91.0"}, "activationEvents": []}
    with zipfile.ZipFile(folder / "python.vsix", "w") as archive:
        archive.writestr("extension/package.json", json.dumps(manifest))
        code = PYTHON_EXTENSION.replace("INTERPRETER", json.dumps(sys.executable))
        archive.writestr("extension/main.js", code)
    (project / "click.py").write_text("raise SystemExit('A file of the workspace was run.')")
    open_file("train.py", folder / "python.vsix")
    expect(page.locator(".squiggly-error")).to_have_count(1)


def test_a_missing_leaklint_is_explained_and_can_be_set(not_on_path, open_file, page, project):
    open_file("train.py")
    message = page.locator(".notification-list-item-message", has_text="leaklint was not found")
    expect(message).to_contain_text("pip install path/to/leaklint")
    path = shutil.which("leaklint", path=sysconfig.get_path("scripts"))
    (project / ".vscode").mkdir()
    (project / ".vscode/settings.json").write_text(json.dumps({"leaklint.path": path}))
    expect(page.locator(".squiggly-error")).to_have_count(1)
