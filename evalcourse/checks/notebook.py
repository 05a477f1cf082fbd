"""What an assignment's cells call: `check`, `hint`, `progress` and the like."""

import builtins
import inspect
import os
import re
import sys
from collections import Counter
from dataclasses import asdict, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType
from typing import Any

from evalcourse.checks.answers import Answers, Function, Version, answers_in, best, follow_cells
from evalcourse.checks.display import (
    listed,
    note,
    progress_message,
    running_shell,
    show,
    verdict_message,
)
from evalcourse.checks.judge import Verdict, judge, no_marks
from evalcourse.checks.key import SUFFIX, Key, read_check_file
from evalcourse.checks.limits import OverLimit, observe_within_limits
from evalcourse.checks.observe import observe, students_line
from evalcourse.checks.remarks import (
    changed_since_check,
    fix_first,
    may_be_wrong,
    not_graded,
    own_modules,
    replaced,
    waiting_for,
)
from evalcourse.checks.saved import CheckRecord, digest, steps_to_hand_in
from evalcourse.checks.values import as_in_case, build_argument, familiar
from evalcourse.errors import CourseError
from evalcourse.paths import CARRIED

Keys = dict[str, Key]

_first_folder = Path.cwd()  # the notebook's own, even if a later cell changes directory
_hints_given: Counter[str] = Counter()
_from_analyses: dict[str, Any] = {}


class CheckFailed(Exception):
    """Tells nbgrader that a check did not pass: it takes a cell with no error for a success."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()  # IPython shows this in place of a traceback


def check(function: Function, exercise: str = "", /) -> None:
    """Try your function on the exercise's visible cases and say how it did.

    What it prints during the check is not shown. To debug, paste the failing call into a cell.
    A function with a name of your own is tried on the exercise that has the same parameters, or
    on the one that you name: `check(my_copy, "accuracy")`.
    """
    answers = _callers_answers()
    try:
        key, keys = _key_for(function, answers, or_value=True, or_copy_of=exercise)
    except CourseError as error:
        message, passed = note(str(error)), False
    else:
        is_named = answers.namespace.get(key.name) is function
        if is_named:
            answers.checked(key.name)
            function = answers.own(key.name)
        own_name = key.name if is_named else getattr(function, "__name__", "")
        version = answers.now(function)
        verdict, causes = _with_causes(_verdict(key, version), key, keys, version)
        verdict = replace(verdict, advice=" ".join([*causes, verdict.advice]))
        remarks = [*replaced(key.name, answers), *own_modules()]
        if own_name != key.name:
            verdict = replace(verdict, evidence=verdict.evidence.replace(key.name, own_name, 1))
            remarks.append(not_graded(own_name, key.name))
        message = verdict_message(verdict, key, remarks=remarks, plot=True)
        passed = verdict.state == "right" and own_name == key.name
        if is_named:
            cells = list(map(digest, answers.cells_behind(key.name, version)))
            message.records[CheckRecord.MIME] = asdict(
                CheckRecord(key.name, verdict.points(key), cells)
            )
    if not passed and os.environ.get("NBGRADER_EXECUTION"):
        raise CheckFailed(message.text)
    show(message)


def hint(function: Function | str) -> None:
    """Show a hint for an exercise, given its function or its name. Run it again for the next."""
    try:
        key, _ = _key_for(function, _callers_answers(), or_value=True, or_name=True)
    except CourseError as error:
        return show(note(str(error)))
    _hints_given[key.name] += 1
    given = key.hints[: _hints_given[key.name]]
    for number, text in enumerate(given, 1):
        show(note(f"Hint {number} of {len(key.hints)}: {text}"))
    if len(given) == len(key.hints):
        show(note(f"There are no more hints. Lecture `{key.lecture}` explains the idea."))


def progress() -> None:
    """Check every exercise of this assignment, and say whether the work is ready to hand in."""
    answers = _callers_answers()
    try:
        files = _check_files()
    except CourseError as error:
        return show(note(str(error)))
    assignment = max(files, key=lambda name: len(files[name].keys() & answers.namespace.keys()))
    keys = files[assignment]
    answers.exercises |= keys.keys()
    results, cells = [], {}
    remarks: list[str] = []
    for key in keys.values():
        verdict, version = _counting(key, answers)
        remarks += replaced(key.name, answers)
        if version:
            verdict, causes = _with_causes(verdict, key, keys, version)
            remarks += [*changed_since_check(key.name, version, answers), *causes]
        if version and answers.is_written(key.name):
            cells[key.name] = answers.cells_behind(key.name, version)
        results.append((verdict, key))
    steps = steps_to_hand_in(assignment, _first_folder, cells, answers.namespace)
    show(progress_message(results, [*remarks, *own_modules()], steps))


def analysis(function: Function) -> Any:
    """Decorate a function, to run it at once if the exercises that it needs are done.

    Half of each one's points is enough, so that a small mistake does not cost a written answer too.
    Its parameters name those exercises, and it is given the versions that count. It sees none of
    the notebook's names and changes none, so it imports what it needs itself. If it returns a
    dict, a later analysis can ask for the entries by name too.
    """
    answers = _callers_answers()
    try:
        arguments, wrong = _arguments_for(function, answers)
    except CourseError as error:
        show(note(str(error)))
    else:
        # Compiled code, such as NumPy's, looks up `__builtins__` here to import on first use.
        names = {"__name__": "analysis", "__builtins__": builtins}
        apart = FunctionType(function.__code__, names)
        try:
            _from_analyses.update(apart(**arguments) or {})
        except Exception:
            if not wrong:
                raise
            show(note(waiting_for(wrong)))  # an error would stop Run All before the last cell
        else:
            if wrong:
                show(note(may_be_wrong(wrong)))
    return answers.namespace.get(function.__name__)  # so that `def` replaces nothing either


def ready(*functions: Function) -> bool:
    """Return whether these functions all pass their checks. If not, say which do not."""
    answers = _callers_answers()
    try:
        keys = [_key_for(function, answers)[0] for function in functions]
    except CourseError as error:
        show(note(str(error)))
        return False
    waiting = [
        key.name
        for key, function in zip(keys, functions, strict=True)
        if _verdict(key, Version(function, answers.namespace, {})).state != "right"
    ]
    if waiting:
        causes = (remark for name in waiting for remark in replaced(name, answers))
        show(note(" ".join([waiting_for(waiting), *causes])))
    return not waiting


def practice_data(exercise: Function | str, number: int = 1) -> tuple[Any, ...]:
    """Return the arguments of one of an exercise's visible cases, which are numbered from 1.

    They are fresh copies, so changing them does no harm.
    """
    key, _ = _key_for(exercise, _callers_answers(), or_value=True, or_name=True)
    if number not in range(1, len(key.cases) + 1):
        raise ValueError(f"{key.name} has the cases 1 to {len(key.cases)}, and no case {number!r}.")
    return tuple(map(build_argument, key.cases[int(number) - 1].arguments))


def _callers_answers() -> Answers:
    return answers_in(sys._getframe(2).f_globals)


def _check_files() -> dict[str, Keys]:
    """By assignment."""
    for folder in (CARRIED, Path.cwd(), _first_folder):
        if _is_a_source(folder):
            drafts = import_module("evalcourse.staff.assignment.drafts")
            return {folder.name: drafts.draft_keys(folder)}
        # macOS leaves ._name files beside the real ones on shared drives.
        if paths := sorted(folder.glob(f"[!.]*{SUFFIX}")):
            return {path.name.removesuffix(SUFFIX): read_check_file(path) for path in paths}
    raise CourseError(
        f"There is no check file in this notebook's folder, {_first_folder}. The checks are in a "
        f"file that came with the notebook, whose name ends in `{SUFFIX}`. Put the two in one "
        "folder, then shut the kernel down and open the notebook again."
    )


def _is_a_source(folder: Path) -> bool:
    """Whether an author is at work here, with the declarations beside the folder."""
    declarations = folder.parent / f"{folder.name}.py"
    if not (os.access(declarations, os.R_OK) and (folder / f"{folder.name}.ipynb").is_file()):
        return False
    return b"Exercise" in declarations.read_bytes() and find_spec("evalcourse.staff") is not None


def _key_for(
    given: object,
    answers: Answers,
    *,
    or_value: bool = False,
    or_name: bool = False,
    or_copy_of: str | None = None,
) -> tuple[Key, Keys]:
    """The key of the exercise that a function stands for, and those of its whole assignment.

    With `or_value`, a value that has taken an answer's name stands for that answer. With
    `or_copy_of`, any function stands for the exercise of that name or, if it is "", for the only
    one that it fits.
    """
    files = {name: keys for keys in _check_files().values() for name in keys}
    own_name = given if isinstance(given, str) else getattr(given, "__name__", "")
    bound_to = [name for name in files if answers.namespace.get(name, files) is given]
    hides_answer = or_value and any(callable(answers.own(name)) for name in bound_to[:1])
    if not (callable(given) or hides_answer or (or_name and isinstance(given, str))):
        example = (bound_to or [own_name if own_name in files else next(iter(files))])[0]
        raise CourseError(
            f"That is a value of type {type(given).__name__}, not a function. Pass the function "
            f"itself, with no quotes or arguments, as in `check({example})`. If you did, a "
            "variable has taken its name: rename the variable and run the function's cell again."
        )
    name = bound_to[0] if bound_to and own_name not in bound_to else own_name
    if or_copy_of:
        name = own_name = or_copy_of
    elif or_copy_of is not None and name not in files:
        name = _only_fit(given, [files[each][each] for each in files])
    if name in files:
        answers.exercises |= files[name].keys()
        return files[name][name], files[name]
    raise CourseError(
        f"`{own_name}` is not an exercise in this folder's check file, which has "
        f"{', '.join(f'`{name}`' for name in files)}. Keep each function's name as it was given, "
        "and keep the notebook in the folder that it came in. To try a function of your own on an "
        f'exercise, name that too, as in `check(my_copy, "{next(iter(files))}")`.'
    )


def _only_fit(function: Any, keys: list[Key]) -> str:
    code = getattr(function, "__code__", None)
    parameters = list(code.co_varnames[: code.co_argcount]) if code else None
    fitting = [key.name for key in keys if key.parameters == parameters or len(keys) == 1]
    return fitting[0] if len(fitting) == 1 else ""


def _verdict(key: Key, version: Version) -> Verdict:
    try:
        with version.in_force() as function:
            if key.seconds:
                outcomes = observe_within_limits(function, key)
            else:
                outcomes = observe(function, [case.arguments for case in key.cases], key.libraries)
    except OverLimit as breach:
        return replace(no_marks(key, *breach.args), obstacle="limit")
    except KeyboardInterrupt as interrupt:
        where = students_line(interrupt) or "an unknown line"
        advice = f"It was at {where}. Is there a loop that never ends?"
        return no_marks(key, "interrupted", advice, obstacle="interrupted")
    return judge(key, outcomes)


def _counting(key: Key, answers: Answers) -> tuple[Verdict, Version | None]:
    """The version of an answer that grading would use."""
    versions = answers.versions(key.name)
    if chosen := best(key, (_verdict(key, version) for version in versions)):
        return chosen[1], versions[chosen[0]]
    verdict = no_marks(key, "not defined yet: run its cell", obstacle="not defined")
    return replace(verdict, state="not started"), None


def _arguments_for(function: Function, answers: Answers) -> tuple[dict[str, Any], list[str]]:
    """Also return the exercises among them that are only nearly right."""
    keys = {name: key for keys in _check_files().values() for name, key in keys.items()}
    answers.exercises |= keys.keys()
    wanted = inspect.signature(function).parameters
    counting = {name: _counting(keys[name], answers) for name in wanted if name in keys}
    wrong = {name: verdict for name, (verdict, _) in counting.items() if verdict.state != "right"}
    if any(2 * wrong[name].points(keys[name]) < sum(keys[name].points.values()) for name in wrong):
        raise CourseError(waiting_for(list(wrong)))
    passing = {
        name: _as_function(version, keys[name])
        for name, (_, version) in counting.items()
        if version
    }
    known = _from_analyses | passing
    if missing := [name for name in wanted if name not in known]:
        raise CourseError(
            f"This cell needs {listed(missing)} from an analysis cell above it. Run that first."
        )
    return {name: known[name] for name in wanted}, list(wrong)


def _as_function(version: Version, key: Key) -> Function:
    """The answer, such that whatever passes its check also runs in an analysis."""
    stored = dict(zip(key.parameters, key.cases[0].arguments, strict=False))

    def call(*arguments: Any, **keywords: Any) -> Any:
        given = [*map(as_in_case, arguments, stored.values()), *arguments[len(stored) :]]
        named = {name: as_in_case(each, stored.get(name)) for name, each in keywords.items()}
        with version.in_force() as function:
            return familiar(function(*given, **named))

    return call


def _with_causes(
    verdict: Verdict, key: Key, keys: Keys, version: Version
) -> tuple[Verdict, list[str]]:
    """Point to the earlier exercises that a wrong answer calls, and that fail their own checks."""
    if verdict.state == "right" or verdict.obstacle == "interrupted" or key.seconds:
        return verdict, []
    called = version.calls()
    earlier = [keys[name] for name in list(keys)[: list(keys).index(key.name)] if name in called]
    names: Any = version.namespace
    with version.in_force():
        helpers = [_verdict(each, Version(names.get(each.name), names, {})) for each in earlier]
    if not (failing := [each.name for each in helpers if each.state != "right"]):
        return verdict, []
    if verdict.obstacle == "library" and any(each.obstacle == "library" for each in helpers):
        headline = f"waiting for {' and '.join(failing)}"
        verdict = replace(verdict, state="not started", headline=headline, advice="")
    return verdict, [fix_first(key, failing)]


def _hint_by_name(lines: list[str]) -> list[str]:
    """Quote the name in a lone `hint(auc)`, which Python would refuse until `auc` is defined."""
    call = re.fullmatch(r"hint\((\w+)\)", "".join(lines).strip())
    return [f"hint({call[1]!r})\n"] if call and call[1] not in running_shell().user_ns else lines


def attach(shell: Any) -> None:
    follow_cells(shell)
    shell.input_transformers_post.append(_hint_by_name)


if running_shell():
    attach(running_shell())
