"""What the tests of the real editors share. docs/editors.md says how to run them."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sysconfig
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from nbformat import v4
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parent.parent
PATIENCE_SECONDS = 45


@pytest.fixture(autouse=True)
def leaklint_on_path(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


@pytest.fixture
def snippet():
    """The block of docs/editors.md that holds some text, so that the page itself is tested."""
    page = (ROOT / "docs/editors.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    return lambda text: next(block for block in blocks if text in block)


@pytest.fixture
def project(tmp_path):
    """A notebook and a script, each of which fits a scaler before the split."""
    folder = tmp_path / "project"
    folder.mkdir()
    cells = [
        "from sklearn.datasets import load_wine\n"
        "from sklearn.model_selection import train_test_split\n"
        "from sklearn.preprocessing import StandardScaler\n\n"
        "X, y = load_wine(return_X_y=True)",
        "scaler = StandardScaler()\nX_scaled = scaler.fit_transform(X)",
        "X_train, X_test, y_train, y_test = train_test_split(X_scaled, y, random_state=0)",
    ]
    (folder / "train.py").write_text("\n".join(cells) + "\n")
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    notebook = v4.new_notebook(
        cells=[v4.new_markdown_cell("## Wine"), *map(v4.new_code_cell, cells)],
        metadata={"kernelspec": kernel, "language_info": {"name": "python"}},
    )
    (folder / "train.ipynb").write_text(v4.writes(notebook))
    return folder


@pytest.fixture
def serve(tmp_path):
    """Start a command in which `{port}` stands for a free port, and return its address."""

    def serve(*command):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        log = stack.enter_context((tmp_path / "server.log").open("w"))
        arguments = [str(part).replace("{port}", str(port)) for part in command]
        process = subprocess.Popen(arguments, stdout=log, stderr=log, start_new_session=True)
        stack.callback(process.wait)
        stack.callback(os.killpg, process.pid, signal.SIGTERM)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _is_listening(port):
            assert time.monotonic() < deadline and process.poll() is None, f"See {log.name}"
            time.sleep(0.2)
        return f"http://127.0.0.1:{port}"

    with ExitStack() as stack:
        yield serve


@pytest.fixture
def page(tmp_path):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 760})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), lambda route: route.abort())
        yield page
        page.screenshot(path=tmp_path / "last.png")
        browser.close()


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
