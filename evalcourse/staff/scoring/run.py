"""Run one notebook, starting again whenever its code ends its own process."""

import contextlib

from nbformat import NotebookNode, from_dict
from nbgrader import utils

from evalcourse.checks.values import Json
from evalcourse.staff.assignment.source import Assignment, checked_by, grade_id
from evalcourse.staff.scoring.causes import Problem
from evalcourse.staff.scoring.replies import MAX_OUTPUT, Stopped, text
from evalcourse.staff.scoring.sandbox import Child, Sandbox


class OutOfTime(Exception):
    pass


class Run:
    def __init__(
        self,
        notebook: NotebookNode,
        assignment: Assignment,
        sandbox: Sandbox,
        files: dict[str, bytes] | None = None,
    ) -> None:
        """`files` are those that the student handed in beside the notebook, by relative name."""
        self.cells, self.sandbox, self.handed_in = notebook.cells, sandbox, files or {}
        # A student may add to one of the assignment's modules, and `check` then used their copy.
        ours = [n for n in assignment.files if not (n.endswith(".py") and n in self.handed_in)]
        self.files = {name: (assignment.folder / name).read_bytes() for name in ours}
        if any(key.large_inputs for key in assignment.keys.values()):
            self.files |= assignment.check_files  # public, and read by `practice_data`
        self.watch = {"do": "watch", "names": list(assignment.keys)}
        self.spent = 0.0  # the seconds of its earlier processes
        self.problems: dict[int, Problem] = {}  # by the index of the cell
        self.stack = contextlib.ExitStack()
        self.child: Child | None = None
        self.has_run = False

        # The course's own cells below the last check are the analysis, which earns no points.
        template = assignment.template.cells
        end = max(index for index, cell in enumerate(template) if checked_by(cell))
        analysis = {grade_id(cell) for cell in template[end + 1 :] if utils.is_locked(cell)}
        self.steps: dict[int, Json] = {}
        self.analysis_starts = len(self.cells)
        for index, cell in enumerate(self.cells):
            if name := checked_by(cell):
                self.steps[index] = {"do": "mark", "name": name}
            elif cell.cell_type == "code" and grade_id(cell) in analysis:
                self.analysis_starts = min(self.analysis_starts, index)
            elif cell.cell_type == "code" and cell.source.strip():
                self.steps[index] = {"do": "run", "source": cell.source}

    def close(self) -> None:
        self.stack.close()
        self.spent += self.child.age if self.child else 0
        self.child = None

    def start(self) -> Child:
        """Run the cells in a new process, with less and less of any cell that stops it."""
        while self.child is None:
            code = "\n".join(step.get("source", "") for step in self.steps.values())
            self.child = self.stack.enter_context(
                self.sandbox.child(self.files, code, self.handed_in)
            )
            self.ask(self.watch)
            for index, step in list(self.steps.items()):
                try:
                    reply = self.ask(step)
                except Stopped as stop:
                    self._cut_back(index, stop)
                    break
                if step["do"] == "run" and not self.has_run:
                    self._record(index, reply)
        self.has_run = True
        return self.child

    def ask(self, request: Json) -> Json:
        child, limit = self.child or self.start(), self.sandbox.limits.submission_seconds
        if self.spent + child.age > limit:
            raise OutOfTime(f"it took more than the limit of {limit:g} s in all")
        try:
            return child.ask(request)
        except Stopped:
            self.close()
            raise

    def _cut_back(self, index: int, stop: Stopped) -> None:
        step = self.steps[index]
        if step["do"] == "run":
            self.steps[index] = step | {"do": "define"}
            self.cells[index].outputs = [_stream(f"Grading stopped this cell: it {stop}.")]
        else:
            del self.steps[index]
        self.problems[index] = Problem(str(stop), self.cells[index].source, by_clock=stop.by_clock)

    def _record(self, index: int, reply: Json) -> None:
        # From the analysis on, cells lack its variables, so the outputs that were saved stay.
        is_shown = index < self.analysis_starts
        printed = text(reply.get("printed", ""), MAX_OUTPUT + 1)
        if len(printed) > MAX_OUTPUT:
            printed = f"{printed[:MAX_OUTPUT]}\n[cut at the limit of {MAX_OUTPUT:,} characters]"
        if "error" in reply:
            error, message, line = (text(reply.get(k, "")) for k in ("error", "message", "line"))
            printed += f"\n{error}: {message} ({line})"
            raised = f"{error}: {message}"
            problem = Problem(f"raised {raised}", self.cells[index].source, raised)
            if problem.cause or (is_shown and error != "NotImplementedError"):
                self.problems[index] = problem
        if is_shown:
            cell = self.cells[index]
            pictures = [output for output in cell.outputs if "data" in output]
            cell.outputs = [_stream(printed.strip("\n")), *pictures] if printed else pictures


def _stream(printed: str) -> NotebookNode:
    return from_dict({"output_type": "stream", "name": "stdout", "text": printed})
