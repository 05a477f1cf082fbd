"""What the `freeze` scripts share."""

import shutil
import sys
import tempfile
from pathlib import Path


def zip_once(target, freeze):
    """Zip what `freeze` puts in a folder. `target` is the zip's path without its ending."""
    if Path(f"{target}.zip").exists():
        sys.exit(f"{target}.zip stands for files that users hold. Keep it, and use a new name.")
    with tempfile.TemporaryDirectory() as scratch:
        freeze(Path(scratch))
        shutil.make_archive(str(target), "zip", scratch)
