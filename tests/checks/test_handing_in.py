"""The last cell says whether the work is ready, and a check's output holds a record of it."""

import platform
import shutil
import sys

import nbformat
import pytest
from IPython import get_ipython
from IPython.utils.capture import capture_output
from nbgrader.utils import compute_checksum

from evalcourse.checks import notebook
from evalcourse.checks.saved import CheckRecord, digest
from evalcourse.paths import NOTEBOOKS
from evalcourse.staff.demo.samples import answered, right_answers
from evalcourse.staff.first_cell import first_cell_source
from tests.checks.shells import students_shell
from tests.solutions.support import source

A1, A2 = "a1_knn", "a2_cross_validation"
RIGHT = right_answers(source(A1))
WRITTEN = {"explain_scaling": "Body mass swamps the rest."}
SETUP = "import numpy as np\nfrom collections.abc import Callable\nfrom evalcourse import *"


@pytest.fixture
def run(tmp_path, monkeypatch):
    for name in (A1, A2):
        shutil.copy(NOTEBOOKS / "assignments" / name / f"{name}.checks.json", tmp_path)
    monkeypatch.setattr(notebook, "_first_folder", tmp_path)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    with students_shell(tmp_path) as run:
        run(SETUP)
        yield run


def save(path, answers):
    nbformat.write(answered(source(A1), {"setup": SETUP} | answers), path)
    return path


def run_all(run, answers):
    for code in answers.values():
        run(code)
    return run("progress()")


def test_finished_work_is_ready_and_its_file_is_named(run, tmp_path):
    path = save(tmp_path / "mine.ipynb", RIGHT | WRITTEN)
    assert run_all(run, RIGHT).splitlines()[5:] == [
        "Ready to hand in",
        "  ✓ The saved file holds these answers.",
        "  ✓ “5. Explain the plot (3 points)” has an answer.",
        f"  The file to hand in is `{path}`",
    ]


@pytest.mark.parametrize("text", ["YOUR ANSWER HERE", " \n", "The course's own placeholder"])
def test_a_written_answer_that_is_left_out_is_named(run, tmp_path, text):
    work = answered(source(A1), RIGHT | {"setup": SETUP, "explain_scaling": text})
    if "placeholder" in text:
        [cell] = [cell for cell in work.cells if cell.source == text]
        cell.metadata.nbgrader.checksum = compute_checksum(cell)
    nbformat.write(work, tmp_path / f"{A1}.ipynb")
    said = run_all(run, RIGHT)
    assert "12 of 12" in said and "Not ready to hand in" in said
    assert "✗ “5. Explain the plot (3 points)” has no answer" in said


def test_so_is_one_whose_cell_is_deleted_unless_a_new_cell_holds_the_answer(run, tmp_path):
    work = answered(source(A1), RIGHT | {"setup": SETUP})
    position = [cell.id for cell in work.cells].index("explain_scaling")
    del work.cells[position]
    nbformat.write(work, tmp_path / f"{A1}.ipynb")
    assert "(3 points)” has no answer" in run_all(run, RIGHT)
    work.cells.insert(position, nbformat.v4.new_markdown_cell("Body mass swamps the rest."))
    nbformat.write(work, tmp_path / f"{A1}.ipynb")
    assert "Ready to hand in" in run("progress()")


def test_a_function_that_is_not_saved_is_named(run, tmp_path):
    unfinished = {name: code for name, code in RIGHT.items() if name != "min_max_scale"}
    save(tmp_path / f"{A1}.ipynb", unfinished | WRITTEN)
    assert "You can hand in what you have" in run_all(run, unfinished)
    said = run_all(run, RIGHT)
    assert "Not ready" in said and "that was checked, in `min_max_scale`. Save" in said
    save(tmp_path / f"{A1}.ipynb", RIGHT | WRITTEN)
    assert "Ready to hand in" in run("progress()")


@pytest.mark.parametrize("deleted", ["from numpy import mean", "def mean(x): return x.mean()"])
def test_so_is_one_whose_helper_came_from_a_cell_that_is_gone(run, tmp_path, deleted):
    answers = RIGHT | {"accuracy": "def accuracy(a, b): return mean(a == b)"}
    save(tmp_path / f"{A1}.ipynb", answers | WRITTEN)
    run(deleted)
    assert "that was checked, in `accuracy`." in run_all(run, answers)


def test_of_several_copies_the_open_one_is_named_or_else_the_one_with_the_answers(
    run, tmp_path, monkeypatch
):
    finished, blank = save(tmp_path / "a.ipynb", RIGHT | WRITTEN), save(tmp_path / "b.ipynb", {})
    (tmp_path / "cut.ipynb").write_bytes(finished.read_bytes()[:-9])
    assert f"`{finished}`" in run_all(run, RIGHT)
    monkeypatch.setenv("JPY_SESSION_NAME", str(blank))
    said = run("progress()")
    assert f"`{blank}`" in said and "Not ready" in said


def test_with_no_file_to_read_it_says_what_to_download(run, tmp_path, monkeypatch):
    assert "Download .ipynb" in run_all(run, RIGHT)
    save(tmp_path / "an uploaded copy.ipynb", RIGHT | WRITTEN)
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    said = run("progress()")
    assert "Download .ipynb" in said and "Ready" not in said


def test_a_checks_output_records_what_was_checked(run):
    helper, answer = "def share(x): return x.mean()", "def accuracy(a, b): return share(a == b)"
    run(helper)
    run(answer)
    with capture_output() as shown:
        get_ipython().run_cell("check(accuracy)")
    record = CheckRecord(**shown.outputs[-1].data[CheckRecord.MIME])
    cells = [digest(answer + "  \r\n"), digest(helper)]
    assert record == CheckRecord("accuracy", 2, cells, platform.python_version())


def test_a_copy_can_be_tried_and_is_said_not_to_count(run):
    run("def flawed(y_true, y_pred): return np.mean(y_true != y_pred)\ndef other(a, b): return 1")
    said = run("check(flawed)")
    assert "error rate" in said and "  flawed(np.array(" in said
    assert "Only the function named `accuracy` is graded" in said
    assert "is not an exercise" in run("check(other)")
    assert "returns 1 in every case" in run("check(other, 'accuracy')")
    assert "not defined yet" in run("progress()").splitlines()[1]


@pytest.mark.parametrize("name", ["cross_validate", "leave_one_out", "choose_k"])
def test_a_failing_call_runs_when_it_is_pasted(run, name):
    run(f"def {name}(model, *others): return print('called') or -1")
    lines = run(f"check({name})").splitlines()
    end = max(number for number, line in enumerate(lines) if line.startswith("  # "))
    assert "called" in run("\n".join(line[2:] for line in lines[1 : end + 1]))


def test_later_functions_say_what_they_wait_for(run):
    answers = right_answers(source(A2))
    stub = "def cross_validate(*arguments):\n    raise NotImplementedError()"
    library = answers["cross_validate"].replace(
        "np.mean(predicted == y[fold])", "accuracy_score(predicted, y[fold])"
    )
    run("from sklearn.metrics import accuracy_score")
    for unfinished in (stub, library):
        said = run_all(run, answers | {"cross_validate": unfinished})
        for name in ("leave_one_out", "choose_k"):
            [row] = [line for line in said.splitlines() if line.startswith(f"  ○ {name}")]
            assert row.endswith("waiting for cross_validate")
            assert f"grading also tries `{name}` with a right version" in said
        assert "earns no points" not in run("check(choose_k)")


@pytest.mark.parametrize("missing", [[], ["sklearn"]])
def test_a_standalone_notebooks_first_cell_names_a_missing_library(missing, monkeypatch, capsys):
    modules = dict(sys.modules)  # the cell forgets evalcourse's, so use a copy
    monkeypatch.setattr("importlib.util.find_spec", lambda name: name not in missing)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "modules", modules)
    exec(first_cell_source({"evalcourse/__init__.py": b""}, {}), {})
    said = capsys.readouterr().out
    assert said.startswith("Not ready" if missing else "Ready")
    assert ("%pip install scikit-learn`" in said) == bool(missing)
