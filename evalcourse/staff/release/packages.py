"""Which packages a course's notebooks import that students will not have."""

import re
import sys
from pathlib import PurePosixPath

from evalcourse.staff.release.notebooks import Files, code_of, is_course_text, read

IMPORT = re.compile(r"^ *(?:from +(\w+)[\w.]* +import |import +(\w+))", re.MULTILINE)
# As they are imported. tests/test_environment.py holds these to the student edition's own list.
INSTALLED = {"IPython", "PIL", "contourpy", "evalcourse", "ipykernel", "ipywidgets", "joblib"}
INSTALLED |= {"jupyter_client", "jupyterlab", "matplotlib", "mpl_toolkits", "numpy", "psutil"}
INSTALLED |= {"pylab", "rich", "scipy", "sklearn", "threadpoolctl", "typer"}


def not_installed_for_students(work_folder: Files) -> dict[str, list[str]]:
    """By notebook."""
    own = {part.removesuffix(".py") for name in work_folder for part in PurePosixPath(name).parts}
    missing = {}
    for name in filter(is_course_text, work_folder):
        imported = set(map("".join, IMPORT.findall(code_of(read(name, work_folder[name])))))
        missing[name] = sorted(imported - INSTALLED - sys.stdlib_module_names - own)
    return {name: packages for name, packages in missing.items() if packages}
