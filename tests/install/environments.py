"""New virtual environments that borrow third-party packages from this one, to need no network.

An environment gets only what a project declares, so an undeclared import fails there.
"""

import functools
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution, distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.install.lab import user_environment


class Environment:
    def __init__(self, folder, pyproject=None):
        self.home, self.prefix = folder / "home", folder / "env"
        self.home.mkdir()
        venv.create(self.prefix, symlinks=sys.platform != "win32")
        paths = sysconfig.get_paths("venv", {"base": str(self.prefix)})
        self.python = shutil.which("python", path=paths["scripts"])
        self.scripts = paths["scripts"]
        self.site_packages = Path(paths["purelib"])
        if pyproject:
            project = tomllib.loads(pyproject)
            self.borrow(project["project"]["dependencies"] + project["build-system"]["requires"])

    def borrow(self, requirements):
        """Add these packages and all that they need. What is already installed stays."""
        installed = self.versions()
        names = set(map(canonicalize_name, with_dependencies(requirements))) - installed.keys()
        for path in {path for name in names for path in top_level(name)}:
            borrow(path, self.site_packages / path.name)
        for path in {path for name in names for path in settings_of(name)}:
            borrow(path, self.prefix / path.relative_to(sys.prefix))
        borrow(Path(sys.prefix, "share", "jupyter"), self.prefix / "share" / "jupyter")

    def versions(self):
        found = distributions(path=[str(self.site_packages)])
        return {canonicalize_name(each.name): each.version for each in found}

    @property
    def evalcourse(self):
        return shutil.which("evalcourse", path=self.scripts)

    def run(self, *command, **variables):
        result = subprocess.run(
            command,
            cwd=self.home,
            env=user_environment(self.home) | variables,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def install(self, what):
        pip = [sys.executable, "-m", "pip", "--python", self.python]
        self.run(*pip, "install", "--no-index", "--no-build-isolation", "--no-compile", what)


def with_dependencies(requirements):
    found, waiting = {}, [Requirement(text) for text in requirements]
    while waiting:
        wanted = waiting.pop()
        key = (wanted.name, *sorted(wanted.extras))
        if key not in found:
            found[key] = distribution(wanted.name)
            for needed in map(Requirement, found[key].requires or []):
                extras = [{"extra": extra} for extra in ["", *wanted.extras]]
                if not needed.marker or any(map(needed.marker.evaluate, extras)):
                    waiting.append(needed)
    return {name for name, *_ in found}


@functools.cache
def top_level(name):
    package = distribution(name)
    names = {file.parts[0] for file in package.files} - {"..", "__pycache__"}
    return [path for name in names if (path := Path(package.locate_file(name))).exists()]


@functools.cache
def settings_of(name):
    """The files with which a package switches on its Jupyter extensions."""
    files = (file for file in distribution(name).files if file.parts[0] == "..")
    return [Path(os.path.normpath(file.locate())) for file in files if "etc" in file.parts]


def borrow(source, target):
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.symlink_to(source, target_is_directory=source.is_dir())
    except OSError:  # on Windows, links need a privilege
        (shutil.copytree if source.is_dir() else shutil.copy)(source, target)
