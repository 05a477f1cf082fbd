"""Start kernels for the lectures. On Linux each is a fork of one process that has done the imports.

Importing the libraries takes longer than running most lectures.
"""

import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil
from jupyter_client import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

from evalcourse.lab.kernel import OwnPython

CAN_FORK = sys.platform == "linux"  # macOS's own libraries may crash in a fork
SETTINGS = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "OMP_NUM_THREADS": "1",  # the kernels already fill the cores
    "OPENBLAS_NUM_THREADS": "1",
}
IMPORTS = """
    ipykernel.debugger matplotlib.pyplot scipy.stats sklearn.cluster sklearn.ensemble
    sklearn.linear_model sklearn.neighbors evalcourse.explore evalcourse.staff.site.drawing
"""

NewKernel = Callable[[], AsyncKernelManager]


@contextmanager
def kernels() -> Iterator[NewKernel]:
    """Gives a function that makes a manager for one fresh kernel. Any thread may call it."""
    if not CAN_FORK:
        yield _manager
        return
    pipe, asking = subprocess.PIPE, threading.Lock()
    parent: Any = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        env=os.environ | SETTINGS,
    )

    class Forked(LocalProvisioner):
        async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
            job = [cmd[cmd.index("-f") :], str(options["cwd"]), options["env"]]
            with asking:
                os.write(parent.stdin.fileno(), f"{json.dumps(job)}\n".encode())
                reply = parent.stdout.readline()
            if not reply:
                raise RuntimeError("No kernel could start. Install evalcourse again.")
            self.process = _Kernel(int(reply))
            self.pid = self.pgid = int(reply)
            return self.connection_info

    def forked_manager() -> AsyncKernelManager:
        manager = _manager()
        manager.provisioner = Forked(kernel_spec=manager.kernel_spec, parent=manager)
        return manager

    with parent:
        try:
            yield forked_manager
        finally:
            parent.kill()  # its kernels watch it, and end too


def _manager() -> AsyncKernelManager:
    return AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OwnPython())


class _Kernel(psutil.Process):
    """As much of `subprocess.Popen` as Jupyter uses."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        return None if self.is_running() else 0


def _collect_ended_kernels(*_: object) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _serve() -> None:
    from ipykernel.kernelapp import IPKernelApp

    gc.set_threshold(50_000)
    for name in IMPORTS.split():
        with suppress(ImportError):  # a lecture that needs it will say so
            importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, _collect_ended_kernels)
    for line in sys.stdin:
        if kernel := os.fork():
            print(kernel, flush=True)
            continue
        arguments, folder, environment = json.loads(line)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.setsid()
        os.chdir(folder)
        sys.path.append("")  # for modules beside the lecture: with -P, IPython leaves it out
        os.environ.update(environment)
        for stream in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        IPKernelApp.launch_instance(arguments, parent_handle=os.getppid())
        return


if __name__ == "__main__":
    _serve()
