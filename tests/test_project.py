"""Finding the user's own modules."""

import pytest

from leaklint.config.lookup import Config
from leaklint.engine.runner import index_for
from leaklint.project.view import Project, holds

FILES = """
    pyproject.toml top.py src/pkg/__init__.py src/pkg/prep.py src/pkg/sub/__init__.py
    src/pkg/sub/deep.py notebooks/beside.py notebooks/xgboost.py space/inner.py
    tools/kit/__init__.py tools/kit/a.py lib/site-packages/dep/__init__.py lib/site-packages/six.py
"""


@pytest.fixture
def root(write):
    return write(dict.fromkeys(FILES.split(), "x = 1"))


@pytest.fixture
def project(root):
    return Project(index_for(Config()), root / "notebooks")


@pytest.mark.parametrize(
    ("name", "level", "importer", "expected"),
    [
        ("beside", 0, "notebooks/train.py", "notebooks/beside.py"),
        ("beside", 0, "top.py", "notebooks/beside.py"),
        ("top", 0, "notebooks/train.py", "top.py"),
        ("pkg", 0, "notebooks/train.py", "src/pkg/__init__.py"),
        ("pkg.sub.deep", 0, "notebooks/train.py", "src/pkg/sub/deep.py"),
        ("space", 0, "notebooks/train.py", "space"),
        ("space.inner", 0, "notebooks/train.py", "space/inner.py"),
        ("kit", 0, "tools/kit/a.py", "tools/kit/__init__.py"),
        ("prep", 2, "src/pkg/sub/deep.py", "src/pkg/prep.py"),
        ("", 1, "src/pkg/prep.py", "src/pkg/__init__.py"),
        ("top", 1, "src/pkg/prep.py", None),
        ("top", 99, "top.py", None),
        ("pandas", 0, "top.py", None),
        ("xgboost", 0, "notebooks/xgboost.py", None),
        ("six", 0, "lib/site-packages/dep/__init__.py", None),
    ],
)
def test_find(root, project, name, level, importer, expected):
    assert project.find(name, level, root / importer) == (expected and root / expected)


def test_read(root, project):
    assert project.read(root / "notebooks/../top.py") is project.read(root / "top.py")
    assert len(project.read(root / "top.py").statements) == 1
    assert [project.read(root / name) for name in ("space", "gone.py", "\0")] == [None] * 3


def test_an_edited_module_is_read_anew(root, project):
    project.read(root / "top.py")
    (root / "top.py").write_text("x = f()\ny = g()")
    later = Project(index_for(Config()), root)
    assert len(later.read(root / "top.py").statements) == 2


def test_an_unchanged_module_is_read_once_unless_it_is_given_as_text(root, project):
    path, text = root / "top.py", "x = 1\r\n"
    path.write_bytes(text.encode())
    first = project.read(path)
    assert Project(index_for(Config()), root).read(path) is first
    assert Project(index_for(Config(), {path: text}), root).read(path).text == text
    assert Project(index_for(Config()), root).read(path).text == first.text != text


def test_the_packages_of_a_module_are_a_premise(root, project):
    assert project.packages(root / "src/pkg/sub/deep.py") == ["pkg", "sub"]
    (premise,) = project.premises
    assert project.packages(root / "space/inner.py") == []
    assert holds(premise, index_for(Config()))
    (root / "src/__init__.py").touch()
    assert not holds(premise, index_for(Config()))


def test_a_linked_module_has_the_name_of_its_target(root, project):
    (root / "alias.py").symlink_to("src/pkg/prep.py")
    (root / "kit").symlink_to("tools/kit")
    assert project.find("alias", 0, root / "top.py") == root / "src/pkg/prep.py"
    assert project.find("kit.a", 0, root / "top.py") == root / "tools/kit/a.py"


def test_a_module_that_was_missed_is_a_premise(root, project):
    project.find("later", 0, root / "notebooks/train.py")
    (premise,) = project.premises
    assert holds(premise, index_for(Config()))
    (root / "src/later.py").touch()
    assert not holds(premise, index_for(Config()))


@pytest.mark.parametrize(
    ("code", "is_read"),
    [
        ("from top import x", True),
        ("from top import *\nprint(x)", True),
        ("try: import top as t\nexcept ImportError: pass\nt.x", True),
        ("%run ../top.py\nprint(x)", True),
        ("from top import y", False),
        ("x = 2  # import top", False),
    ],
)
def test_whether_another_file_reads_a_variable(root, project, notebook, code, is_read):
    (root / "notebooks/n.ipynb").write_text(notebook(code))
    assert project.is_read_elsewhere(root / "top.py", "x") is is_read
