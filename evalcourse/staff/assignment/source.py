"""Read an assignment's source: its notebook, and the declarations beside its folder."""

import contextlib
import copy
import fnmatch
import hashlib
import io
import linecache
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from traitlets.config import Config

from evalcourse.checks.expected import Satisfies
from evalcourse.checks.key import SUFFIX, Case, Key, Pair
from evalcourse.errors import CourseError
from evalcourse.paths import bundled
from evalcourse.staff.assignment.cases import check_files, hidden_cases, visible_key
from evalcourse.staff.assignment.pairs import all_pairs, telling_pairs
from evalcourse.staff.assignment.time_limit import time_limit
from evalcourse.staff.authoring import Exercise

SOLUTIONS = bundled("staff/solutions")
NOTEBOOK_VERSION = 1
ANSWER_SECONDS = 120.0  # for the references and mistakes, on all visible or all hidden cases
LITTER = [".ipynb_checkpoints", "__pycache__", "*.pyc", ".DS_Store", "Thumbs.db", "._*"]
CHECK_CALL = re.compile(r"^check\((\w+)\)", re.MULTILINE)
USES_CASES = re.compile(r"^[^#>`\n]*\bpractice_data\(", re.MULTILINE)


def grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def checked_by(cell: NotebookNode) -> str | None:
    """The exercise that this cell checks, if it is an autograded test cell."""
    if utils.is_grade(cell) and not utils.is_solution(cell):
        call = CHECK_CALL.search(cell.source)
        return call[1] if call else ""
    return None


def points_of(cell: NotebookNode) -> float:
    return float(cell.metadata.nbgrader.get("points", 0))


def is_litter(path: Path) -> bool:
    return any(fnmatch.filter(path.parts, pattern) for pattern in LITTER)


def is_new_version(path: Path) -> bool:
    """Whether `evalcourse update` put this file beside an edited one, as NAME.new.ipynb."""
    edited = path.with_stem(re.sub(r"(?<=.)\.new\d*$", "", path.stem))
    return edited != path and (edited.exists() or path.suffix == ".ipynb")


def in_order(names: Iterable[str]) -> list[str]:
    """Sort names as people do, with a10 after a9."""
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(9), name))


def assignment_names(source_folder: Path) -> list[str]:
    """The assignments that have declarations. Any others are ordinary nbgrader ones."""
    declarations = source_folder.glob("*.py")
    return in_order(path.stem for path in declarations if path.with_suffix("").is_dir())


@dataclass
class Assignment:
    name: str
    folder: Path
    notebook: NotebookNode
    exercises: dict[str, Exercise]  # in the notebook's order
    files: list[str]  # other files that students get
    digest: str  # of the notebook and the declarations
    seed: str  # the course's secret, from which the hidden cases are drawn
    config: Config
    released_keys: dict[str, Key] = field(default_factory=dict)  # which grading draws on

    @cached_property
    def keys(self) -> dict[str, Key]:
        """The visible cases with their right results, by exercise."""
        with time_limit(ANSWER_SECONDS, f"{self.name} gave no results"):
            keys = [
                visible_key(exercise, self.released_keys.get(name))
                for name, exercise in self.exercises.items()
            ]
        return {key.name: replace(key, follow_through=self._is_retried(key)) for key in keys}

    def _is_retried(self, key: Key) -> bool:
        # Many results satisfy a predicate, so an earlier reference might answer this exercise too.
        is_open_ended = any(case.expected["kind"] == Satisfies.__name__ for case in key.cases)
        return self.follow_through and not is_open_ended

    @property
    def follow_through(self) -> bool:
        """Whether a slip is charged once. Off unless set, so older courses keep their scores."""
        settings = {"follow_through": False, **self.config.get("Evalcourse", {})}
        if len(settings) > 1 or not isinstance(settings["follow_through"], bool):
            raise CourseError(
                "In nbgrader_config.py, the only setting under `c.Evalcourse` is `follow_through`, "
                "and it must be True or False."
            )
        return settings["follow_through"]

    @cached_property
    def pairs(self) -> dict[str, list[Pair]]:
        """What every two slips give. Release works them out, and grading reads those released."""
        keys = self.keys.values()
        with time_limit(ANSWER_SECONDS, f"{self.name} gave no results"):
            return {key.name: all_pairs(self.exercises[key.name], key) for key in keys}

    @cached_property
    def keys_with_pairs(self) -> list[Key]:
        if self.released_keys:
            return list(self.keys.values())
        return [
            replace(key, pairs=telling_pairs(self.exercises[name], key, self.pairs[name]))
            for name, key in self.keys.items()
        ]

    @cached_property
    def hidden(self) -> dict[str, list[Case]]:
        keys = self.keys.values()
        with time_limit(ANSWER_SECONDS, f"{self.name} gave no results"):
            return {k.name: hidden_cases(self.exercises[k.name], k, self.seed) for k in keys}

    @cached_property
    def template(self) -> NotebookNode:
        """The notebook as TAs see it before any answer: stubs in place, rubrics still in."""
        steps = [
            "IncludeHeaderFooter",
            "LockCells",
            "ClearSolutions",
            "ClearOutput",
            "CheckCellMetadata",
        ]
        template = self._process(self.notebook, steps)
        return tidy(template, self.name)

    @cached_property
    def released(self) -> NotebookNode:
        """The notebook as students get it."""
        return self._process(self.template, ["ClearHiddenTests", "ClearMarkScheme"])

    @cached_property
    def check_cells(self) -> dict[str, NotebookNode]:
        return {name: cell for cell in self.template.cells if (name := checked_by(cell))}

    @cached_property
    def written_cells(self) -> dict[str, NotebookNode]:
        """The cells that a TA marks."""
        return {
            cell.metadata.nbgrader.grade_id: cell
            for cell in self.template.cells
            if utils.is_task(cell) or (utils.is_grade(cell) and utils.is_solution(cell))
        }

    @cached_property
    def maxima(self) -> dict[str, float]:
        """The points for each exercise and written question."""
        return {name: points_of(c) for name, c in (self.check_cells | self.written_cells).items()}

    @property
    def max_score(self) -> float:
        return sum(self.maxima.values())

    @property
    def declared_seconds(self) -> float:
        """How long the exercises with a limit of their own may take in all."""
        timed = (key for key in self.keys.values() if key.seconds)
        return sum(key.seconds * len([*key.cases, *self.hidden[key.name]]) for key in timed)

    @property
    def check_file_name(self) -> str:
        return self.name + SUFFIX

    @cached_property
    def check_files(self) -> dict[str, bytes]:
        """The check file and, if any exercise has large inputs, the inputs file."""
        return check_files(self.name, self.keys_with_pairs)

    def files_beside_notebook(self) -> dict[str, bytes]:
        try:
            declared = {name: (self.folder / name).read_bytes() for name in self.files}
        except OSError as error:
            raise CourseError(f"{self.name}.py lists a file in FILES: {error}") from error
        return declared | self.check_files

    def student_files(self) -> dict[str, bytes]:
        notebook = (nbformat.writes(self.released) + "\n").encode()
        return {f"{self.name}.ipynb": notebook} | self.files_beside_notebook()

    def _process(self, notebook: NotebookNode, steps: list[str]) -> NotebookNode:
        notebook = copy.deepcopy(notebook)
        config = copy.deepcopy(self.config)
        config.ClearMarkScheme.enforce_metadata = False  # a rubric sits in its question's cell
        for part, path in config.IncludeHeaderFooter.items():  # as if run in the course folder
            config.IncludeHeaderFooter[part] = path and str(
                Path(config.CourseDirectory.get("root", ""), path)
            )
        try:
            for step in [*steps, "ComputeChecksums"]:
                notebook, _ = getattr(preprocessors, step)(config=config).preprocess(notebook, {})
        except Exception as error:  # nbgrader raises many kinds
            raise CourseError(f"{self.name}: nbgrader rejects the notebook: {error}") from error
        return notebook


def tidy(notebook: NotebookNode, assignment: str) -> NotebookNode:
    """Stamp a notebook, and drop the places where nbgrader leaves traces of the solutions."""
    kept = {key: notebook.metadata[key] for key in ("kernelspec",) if key in notebook.metadata}
    stamp = {"evalcourse": {"version": NOTEBOOK_VERSION, "assignment": assignment}}
    notebook.metadata = nbformat.from_dict(kept | stamp | {"language_info": {"name": "python"}})
    for cell in notebook.cells:
        if utils.is_solution(cell):
            cell.pop("attachments", None)
    return notebook


def load_assignment(
    source_folder: Path, name: str, seed: str, config: Config | None = None
) -> Assignment:
    known = assignment_names(source_folder)
    if name not in known:
        raise CourseError(
            f"There is no assignment {name!r} in {source_folder}: it needs a folder of that name "
            f"and a file of declarations, {name}.py. There are: {', '.join(known) or 'none'}."
        )
    path, declarations = source_folder / name / f"{name}.ipynb", source_folder / f"{name}.py"
    try:
        text = path.read_text(encoding="utf-8-sig")
        notebook = nbformat.reads(text, as_version=4)
    except Exception as error:  # nbformat raises many kinds
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from error
    _refuse_odd_cells(name, notebook)
    declared = run_declarations(declarations)
    exercises = _match(name, notebook, declared)
    functions = define_functions(notebook, path.parent)
    for exercise in exercises.values():
        if not callable(functions.get(exercise.name)):
            raise CourseError(f"{name}: the cell {exercise.name} must define that function.")
        exercise.reference = functions[exercise.name]
    # Running and saving the notebook changes its outputs, but not what it asks.
    content = [(cell.source, cell.metadata.get("nbgrader")) for cell in notebook.cells]
    digest = hashlib.sha256(repr(content).encode() + declarations.read_bytes()).hexdigest()
    files = list(declared.get("FILES", []))
    return Assignment(
        name, path.parent, notebook, exercises, files, digest, seed, config or Config()
    )


def define_functions(notebook: NotebookNode, folder: Path) -> dict[str, Any]:
    """Run the cells above the last check, other than checks, and return what they define.

    Those that call `practice_data` are left out too, since the cases are not drawn yet.
    """
    namespace: dict[str, Any] = {"__name__": "__source__"}
    last = max(index for index, cell in enumerate(notebook.cells) if checked_by(cell))
    with _working_in(folder.resolve()), contextlib.redirect_stdout(io.StringIO()):
        for label, code in code_cells(notebook.cells[:last]):
            try:
                _execute(code, f"{folder.name}, cell {label}", namespace)
            except CourseError as error:  # a cell may try out a function that is not written yet
                if not isinstance(error.__cause__, NotImplementedError):
                    raise
    return namespace


@contextlib.contextmanager
def _working_in(folder: Path) -> Iterator[None]:
    """As in Jupyter, the cells can open and import the files beside their notebook."""
    imported = set(sys.modules)
    sys.path.append(str(folder))
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - imported:  # another assignment may have one of that name
            if str(getattr(sys.modules[name], "__file__", "")).startswith(str(folder)):
                del sys.modules[name]


def code_cells(cells: Iterable[NotebookNode]) -> Iterator[tuple[str | int, str]]:
    """The id or number of each cell that may define something, and its code without magics."""
    for number, cell in enumerate(cells, 1):
        if (
            cell.cell_type == "code"
            and checked_by(cell) is None
            and not USES_CASES.search(cell.source)
        ):
            yield grade_id(cell) or number, re.sub(r"^[%!].*", "", cell.source, flags=re.MULTILINE)


def run_declarations(path: Path) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "__declarations__", "__file__": str(path)}
    _execute(path.read_text(encoding="utf-8-sig"), str(path), namespace)
    return namespace


def _execute(code: str, where: str, namespace: dict[str, Any]) -> None:
    linecache.cache[where] = (len(code), None, code.splitlines(keepends=True), where)
    try:
        exec(compile(code, where, "exec"), namespace)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = "".join([f", line {f.lineno}" for f in frames if f.filename == where][-1:])
        raise CourseError(f"{where}{line}: {type(error).__name__}: {error}") from error


def _refuse_odd_cells(name: str, notebook: NotebookNode) -> None:
    """nbgrader fails on these too, but names no cell."""
    ids = [grade_id(cell) for cell in notebook.cells]
    for cell in filter(grade_id, notebook.cells):
        where = f"{name}: the cell {grade_id(cell)}"
        if ids.count(grade_id(cell)) > 1:
            raise CourseError(f"{where} is there twice. Delete the copy, or give it another ID.")
        if cell.cell_type == "raw":
            raise CourseError(f"{where} is a raw cell. Make it Markdown or code.")
        if cell.cell_type == "markdown" and utils.is_grade(cell) != utils.is_solution(cell):
            raise CourseError(
                f"{where} is Markdown, which cannot be autograded. Make it code, or a "
                "'Manually graded answer'."
            )


def _match(name: str, notebook: NotebookNode, declared: dict[str, Any]) -> dict[str, Exercise]:
    """Pair each declaration with one answer cell and one check cell."""
    exercises = {value.name: value for value in declared.values() if isinstance(value, Exercise)}
    checks = [cell for cell in notebook.cells if checked_by(cell) is not None]
    answers = [grade_id(cell) for cell in notebook.cells if utils.is_solution(cell)]
    if not exercises:
        raise CourseError(f"{name}.py declares no Exercise. Assign each one to a variable.")
    for cell in checks:
        if checked_by(cell) not in exercises or "BEGIN HIDDEN TESTS" in cell.source:
            raise CourseError(
                f"{name}: the test cell {grade_id(cell)} must hold just `check(function)`, for an "
                f"exercise declared in {name}.py. Declared there: {', '.join(exercises)}."
            )
    for exercise in exercises.values():
        if exercise.name not in answers:
            raise CourseError(
                f"{name}: {exercise.name} needs an 'Autograded answer' cell with that ID."
            )
        _match_points(name, exercise, (c for c in checks if checked_by(c) == exercise.name))
    return {str(checked_by(cell)): exercises[str(checked_by(cell))] for cell in checks}


def _match_points(name: str, exercise: Exercise, checks: Iterable[NotebookNode]) -> None:
    points = [points_of(cell) for cell in checks]
    declared = sum(exercise._points.values())
    if len(points) != 1:
        raise CourseError(
            f"{name}: {exercise.name} needs one 'Autograded tests' cell that holds "
            f"`check({exercise.name})`, and has {len(points)}."
        )
    if not declared or abs(points[0] - declared) > 1e-9:
        raise CourseError(
            f"{name}: the test cell of {exercise.name} is worth {points[0]:g} points, and its "
            f"groups of cases in {name}.py {declared:g}. Make them equal, and above 0."
        )
