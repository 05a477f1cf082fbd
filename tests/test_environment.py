"""Both editions declare what they import, in their pyproject and conda environment alike."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml
from packaging.utils import canonicalize_name

from evalcourse.staff.release.edition import FILES
from evalcourse.staff.release.packages import INSTALLED

ROOT = Path(__file__).parents[1]
STAFF = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
STUDENT = (FILES / "pyproject.toml.in").read_text(encoding="utf-8")
# conda-forge's matplotlib brings Qt, and its tzdata is not the Python package.
CONDA_NAMES = {
    "matplotlib": "matplotlib-base",
    "typst": "typst-py",
    "tzdata": "python-tzdata",
    "jupyter-client": "jupyter_client",
    "jupyter-core": "jupyter_core",
}


def for_conda(requirement):
    name, sign, versions = requirement.partition(">=")
    return CONDA_NAMES.get(name, name) + sign + versions


@pytest.mark.parametrize(
    ("pyproject", "folder", "itself"),
    [(STAFF, ROOT, "--editable ."), (STUDENT, FILES, ".")],
    ids=["staff", "student"],
)
def test_the_environment_matches_the_project(pyproject, folder, itself):
    project = tomllib.loads(pyproject)["project"]
    environment = yaml.safe_load((folder / "environment.yml").read_text(encoding="utf-8"))
    *packages, from_pip = environment["dependencies"]
    python = "python" + project["requires-python"]
    assert sorted(packages) == sorted([python, "pip", *map(for_conda, project["dependencies"])])
    assert from_pip == {"pip": [itself]}
    assert environment["channels"] == ["conda-forge"]


def test_students_need_all_but_the_staff_only_dependencies():
    staff, student = (tomllib.loads(text)["project"] for text in (STAFF, STUDENT))
    shared = STAFF[: STAFF.index("# Staff only")]
    assert student["dependencies"] == [d for d in staff["dependencies"] if f'"{d}"' in shared]
    assert not any("nbgrader" in dependency for dependency in student["dependencies"])
    for field in ["name", "license", "requires-python", "scripts"]:
        assert student[field] == staff[field]


def test_release_knows_what_students_can_import():
    providers = packages_distributions()
    found = {canonicalize_name(providers[name][0]) for name in INSTALLED - {"evalcourse"}}
    wanted = tomllib.loads(STUDENT)["project"]["dependencies"]
    assert found == {requirement.partition(">=")[0] for requirement in wanted}


def imported_by(paths):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_what_is_imported_is_declared():
    staff, student = (tomllib.loads(text)["project"] for text in (STAFF, STUDENT))
    package = set(ROOT.glob("evalcourse/**/*.py"))
    distributions = packages_distributions()
    for paths, requirements in [
        (package - set(ROOT.glob("evalcourse/staff/**/*.py")), student["dependencies"]),
        ([*package, *ROOT.glob("solutions/*.py")], staff["dependencies"]),
        (ROOT.glob("tests/**/*.py"), staff["dependencies"] + staff["optional-dependencies"]["dev"]),
    ]:
        declared = {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}
        modules = set(imported_by(paths)) - sys.stdlib_module_names - {"evalcourse", "tests"}
        providers = {name: map(canonicalize_name, distributions.get(name, [])) for name in modules}
        assert [name for name in modules if declared.isdisjoint(providers[name])] == []
