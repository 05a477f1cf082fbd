"""Run nbgrader's own commands, each in its own process, as from an active environment."""

import multiprocessing
import os
import runpy
import sys
import sysconfig
import tempfile
from pathlib import Path

# nbgrader takes seconds to import, so each process is a copy of one that has done only that.
CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
PROCESSES = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
if CAN_FORK:
    PROCESSES.set_forkserver_preload(["nbgrader.apps", "nbconvert"])


def nbgrader(*arguments, cwd):
    """Return all that the command prints. It must succeed."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output")
        process = PROCESSES.Process(target=_run, args=(list(map(str, arguments)), cwd, output))
        process.start()
        process.join()
        said = output.read_text(encoding="utf-8")
    assert process.exitcode == 0, said
    return said


def _run(arguments, cwd, output):
    os.chdir(cwd)
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    sys.argv = ["nbgrader", *arguments]
    with output.open("ab") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
            stream.reconfigure(encoding="utf-8")
    runpy.run_module("nbgrader", run_name="__main__")
