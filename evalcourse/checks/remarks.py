"""What a student should know about the notebook around an answer."""

import sys
from collections.abc import Iterator
from pathlib import Path

from evalcourse.checks.answers import Answers, Version
from evalcourse.checks.display import listed
from evalcourse.checks.key import Key


def fix_first(key: Key, helpers: list[str]) -> str:
    sentence = f"`{key.name}` calls code that fails its own check: fix {listed(helpers)} first."
    once = (
        " Even if you do not, you lose points for that mistake only once: grading also tries "
        f"`{key.name}` with a right version of that code. Those points cannot be shown here."
    )
    return sentence + once * key.follow_through


def waiting_for(names: list[str]) -> str:
    return f"This cell is waiting for {listed(names)}. Once `check` passes, run this cell again."


def may_be_wrong(names: list[str]) -> str:
    return f"These results use {listed(names)}, where `check` still fails, so they may be wrong."


def replaced(name: str, answers: Answers) -> Iterator[str]:
    if answers.own(name) is not answers.namespace.get(name):
        yield (
            f"The name `{name}` was replaced after you defined your function, by a variable, an "
            "import or the starting code. Your function is still the one that counts. To call it "
            "again, give the other thing a name of its own and run your function's cell."
        )


def changed_since_check(name: str, counted: Version, answers: Answers) -> Iterator[str]:
    used = sorted(({name} | counted.calls()) & counted.changes.keys())
    if changed := [each for each in used if counted.changes[each] is not answers.own(each)]:
        yield f"`{name}` counts as it was at its check. A later cell replaced {listed(changed)}."


def own_modules() -> Iterator[str]:
    """A warning, if the notebook has imported code from its own folder."""
    folder = Path.cwd()
    files = [
        path.name
        for path in sorted(folder.glob("*"))
        if path.stem != "evalcourse"
        and getattr(sys.modules.get(path.stem), "__file__", None)
        in (str(path), str(path / "__init__.py"))
    ]
    if files:
        yield (
            f"This notebook imports {listed(files)}. If your answers need code that you wrote "
            "there, hand it in together with the notebook, or copy it into a cell."
        )


def not_graded(copy: str, exercise: str) -> str:
    return f"This was a trial of `{copy}`. Only the function named `{exercise}` is graded."
