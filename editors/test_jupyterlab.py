"""JupyterLab in Chromium, set up as the docs say, with pylsp installed beside leaklint."""

import secrets

import pytest
from playwright.sync_api import expect


@pytest.fixture
def open_notebook(serve, page, project, tmp_path, monkeypatch):
    for variable in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(variable, str(tmp_path))

    def open_notebook():
        token = secrets.token_hex()
        address = serve(
            *("jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port={port}"),
            *(f"--IdentityProvider.token={token}", f"--ServerApp.root_dir={project}"),
            *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        )
        page.goto(f"{address}/lab/tree/train.ipynb?token={token}")
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.keyboard.press("Control+B")

    return open_notebook


def test_underlines(open_notebook, page, snippet, tmp_path):
    (tmp_path / "jupyter_server_config.py").write_text(snippet("LanguageServerManager"))
    settings = tmp_path / "lab/user-settings/@jupyter-lsp/jupyterlab-lsp/plugin.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text(snippet('"priority"'))
    open_notebook()
    underline = page.locator(".cm-lintRange-error")
    expect(underline).to_have_text("scaler.fit_transform(X)")

    underline.hover()
    tooltip = page.locator(".cm-tooltip-lint")
    expect(tooltip).to_contain_text("train_test_split(X_scaled, y, random_state=0)")
    page.screenshot(path=tmp_path / "underline.png")

    page.locator(".cm-line", has_text="scaler = StandardScaler()").click()
    underline.first.hover(position={"x": 20, "y": 5})
    expect(page.locator(".cm-lsp-hover-available").first).to_be_visible()
    page.keyboard.down("Control")
    expect(page.locator(".lsp-hover")).to_contain_text("LK101 fit-before-split")
    page.screenshot(path=tmp_path / "hover.png")
    page.keyboard.up("Control")

    page.locator(".cm-line", has_text="scaler = StandardScaler()").click()
    page.keyboard.press("Home")
    page.keyboard.type("half typed\n")
    page.locator(".cm-line", has_text="X_scaled = ").click()
    page.keyboard.press("End")
    page.keyboard.type("  # leaklint: ignore[LK101]")
    expect(underline).to_have_count(0)


def test_warnings_after_each_cell(open_notebook, page, snippet, tmp_path):
    open_notebook()
    expect(page.get_by_text("Fully initialized")).to_be_visible()
    page.get_by_text("Fully initialized").click()
    expect(page.locator(".lsp-popover-content")).to_contain_text("pylsp")

    page.locator(".cm-line", has_text="X, y = ").click()
    page.keyboard.insert_text("\n" + snippet("%load_ext"))
    for _ in range(3):
        page.keyboard.press("Shift+Enter")
    output = page.locator(".jp-OutputArea-output")
    expect(output).to_contain_text("error[LK101]")
    expect(output).to_contain_text("In [2]:2:12")
    expect(output).to_contain_text("In [3]:1:36")
