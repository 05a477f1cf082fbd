import json
import stat
from datetime import datetime

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from evalcourse.errors import CourseError
from evalcourse.lab import editions, updating
from evalcourse.lab.manifest import MANIFEST
from evalcourse.lab.workfolder import EARLIER, update_work_folder, visible_files
from evalcourse.paths import NOTEBOOKS


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def contents(folder):
    return {name: (folder / name).read_text(encoding="utf-8") for name in visible_files(folder)}


def notebook(*sources):
    return new_notebook(cells=[new_code_cell(s, id=f"c{at}") for at, s in enumerate(sources)])


@pytest.fixture
def work(tmp_path):
    return tmp_path / "Zoë's [work]"


@pytest.fixture
def release(tmp_path, work):
    def release(files):
        put(tmp_path / "course", files)
        return update_work_folder(tmp_path / "course", work)

    return release


def test_a_first_run_copies_all_but_hidden_files(release, work):
    changes = release({"a.txt": "1", "b/c.txt": "2", "b/.ipynb_checkpoints/c.txt": "3"})
    assert contents(work) == {"a.txt": "1", "b/c.txt": "2"}
    assert not (work / "b/.ipynb_checkpoints").exists()
    assert str(work) in changes.describe()


def test_a_second_run_keeps_changes_and_has_nothing_to_say(release, work):
    release({"a.txt": "1"})
    put(work, {"a.txt": "mine", "notes.txt": "mine too"})
    assert release({}).describe() == f"Your work folder is {work}"
    assert contents(work) == {"a.txt": "mine", "notes.txt": "mine too"}


def test_a_later_release_adds_updates_restores_and_keeps(release, work):
    release({"alone.txt": "1", "both.txt": "1", "deleted.txt": "1"})
    put(work, {"both.txt": "mine"})
    (work / "deleted.txt").unlink()
    said = release({"alone.txt": "2", "both.txt": "2", "later.txt": "2"}).describe()
    assert contents(work) == {
        "alone.txt": "2",
        "both.txt": "mine",
        "both.new.txt": "2",
        "deleted.txt": "1",
        "later.txt": "2",
    }
    assert said.splitlines()[1:] == [
        "Added deleted.txt",
        "Added later.txt",
        "Updated alone.txt",
        "Kept your both.txt. The course has a new version, which is beside it: both.new.txt",
    ]


def test_a_version_put_beside_is_offered_once_and_never_overwritten(release, work):
    release({"a.txt": "1"})
    put(work, {"a.txt": "mine"})
    release({"a.txt": "2"})
    put(work, {"a.new.txt": "also mine"})
    release({"a.txt": "3"})
    assert contents(work) == {"a.txt": "mine", "a.new.txt": "also mine", "a.new2.txt": "3"}
    (work / "a.new2.txt").unlink()
    assert release({}).beside == {}


def test_a_notebook_that_was_only_run_is_updated_and_keeps_its_outputs(release, work):
    release({"a.ipynb": nbformat.writes(notebook("same", "old"))})
    ran = notebook("same", "old", "")
    ran.metadata.language_info = {"name": "python", "version": "3.14"}
    for cell in ran.cells[:2]:
        cell.update(execution_count=1, outputs=[new_output("stream", text=cell.source)])
    put(work, {"a.ipynb": json.dumps(ran)})
    assert release({"a.ipynb": nbformat.writes(notebook("same", "new"))}).updated == ["a.ipynb"]
    cells = nbformat.read(work / "a.ipynb", as_version=4).cells
    assert [(c.source, c.outputs) for c in cells] == [("same", ran.cells[0].outputs), ("new", [])]


@pytest.mark.parametrize(
    "mine",
    [notebook("x ", "y"), notebook("x", "y", "z"), notebook("x"), notebook("y", "x"), [], None],
    ids=["edited", "added", "removed", "moved", "no notebook", "null"],
)
def test_any_edit_to_a_notebook_keeps_it(release, work, mine):
    release({"a.ipynb": nbformat.writes(notebook("x", "y"))})
    put(work, {"a.ipynb": json.dumps(mine)})
    assert release({"a.ipynb": nbformat.writes(notebook("new"))}).beside
    assert contents(work)["a.ipynb"] == json.dumps(mine)


METADATA_EDITS = {
    "hidden": lambda nb: nb.cells[0].metadata.update(jupyter={"source_hidden": True}),
    "locked": lambda nb: nb.cells[0].metadata.update(editable=False),
    "tagged": lambda nb: nb.cells[0].metadata.update(tags=["mine"]),
    "kernel": lambda nb: nb.metadata.update(kernelspec={"name": "ml", "display_name": "ML"}),
}


@pytest.mark.parametrize("is_older", [False, True])
@pytest.mark.parametrize("edit", [*METADATA_EDITS, "looked at"])
def test_an_edit_to_metadata_alone_keeps_a_notebook(release, work, edit, is_older):
    mine = notebook("x", "y")
    release({"a.ipynb": nbformat.writes(mine)})
    if is_older:
        manifest = json.loads((work / MANIFEST).read_bytes())
        del manifest["files"]["a.ipynb"]["settings"]
        put(work, {MANIFEST: json.dumps(manifest)})
    defaults = {"editable": True, "slideshow": {"slide_type": ""}, "tags": [], "scrolled": True}
    mine.cells[0].metadata.update(defaults)
    METADATA_EDITS.get(edit, lambda nb: None)(mine)
    put(work, {"a.ipynb": json.dumps(mine)})
    release({"a.ipynb": nbformat.writes(notebook("x", "new"))})
    assert (contents(work)["a.ipynb"] == json.dumps(mine)) == (edit in METADATA_EDITS)


@pytest.mark.parametrize("manifest", [None, "", "[]", '{"version": 1, "files": {"a.txt": 3}}'])
def test_with_no_usable_manifest_nothing_is_overwritten(release, work, manifest):
    put(work, {"a.txt": "mine", "b.txt": "1"} | ({} if manifest is None else {MANIFEST: manifest}))
    release({"a.txt": "1", "b.txt": "1"})
    assert contents(work) == {"a.txt": "mine", "a.new.txt": "1", "b.txt": "1"}
    assert release({"b.txt": "2"}).updated == ["b.txt"]


def test_a_newer_manifest_is_refused(release, work):
    put(work, {MANIFEST: '{"version": 3}'})
    with pytest.raises(CourseError, match="newer evalcourse"):
        release({"a.txt": "1"})
    assert contents(work) == {}


def test_a_run_cut_short_is_finished_by_the_next(release, work, monkeypatch):
    def full_disk(path, data, write=updating.write_atomically):
        if path.name == "b.txt":
            raise OSError("No space left")
        write(path, data)

    release({"a.txt": "1", "b.txt": "1"})
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(updating, "write_atomically", full_disk)
        release({"a.txt": "2", "b.txt": "2"})
    release({"a.txt": "3"})
    assert contents(work) == {"a.txt": "3", "b.txt": "2"}


def test_a_folder_in_a_files_place_is_kept(release, work):
    put(work, {"a.txt/inner": "mine"})
    release({"a.txt": "1"})
    assert contents(work) == {"a.txt/inner": "mine", "a.new.txt": "1"}


def test_copies_of_read_only_originals_can_be_edited(release, work, tmp_path):
    put(tmp_path / "course", {"a.txt": "1"})
    (tmp_path / "course/a.txt").chmod(0o444)
    release({})
    assert (work / "a.txt").stat().st_mode & stat.S_IWUSR


@pytest.mark.parametrize(
    ("source", "folder", "cause"),
    [
        ("course", "course", "originals"),
        ("course", "course/work", "originals"),
        ("course", "file", "is a file"),
        ("missing", "work", "Install the course again"),
    ],
)
def test_unusable_folders_are_refused(tmp_path, source, folder, cause):
    put(tmp_path, {"course/a.txt": "1", "file": ""})
    with pytest.raises(CourseError, match=cause):
        update_work_folder(tmp_path / source, tmp_path / folder)
    assert visible_files(tmp_path) == ["course/a.txt", "file"]


def test_an_older_edition_is_told_so_and_rolls_nothing_back(release, work):
    def edition(time, text):
        stamp = editions.stamp(datetime.fromisoformat(time)).decode()
        return release({editions.STAMP: stamp, "a.checks.json": text, "index.txt": text})

    edition("2026-10-09T12:00+00:00", "2")
    said = edition("2026-10-09T13:00+05:00", "1").describe()
    assert "older than this folder's" in said and "Updated" not in said
    assert contents(work) == {"a.checks.json": "2", "index.txt": "2"}
    assert len(edition("2026-10-10T12:00+00:00", "3").updated) == 2


def forget(work, what):
    """Lose the manifest, or leave it as version 1 wrote it."""
    stored = json.loads((work / MANIFEST).read_bytes())
    if what == "cells":
        put(work, {MANIFEST: json.dumps({"version": 1, "files": stored["files"]})})
    elif what == "manifest":
        (work / MANIFEST).unlink()


FORGETTING = pytest.mark.parametrize("forgotten", ["nothing", "cells", "manifest"])


@pytest.mark.parametrize("lost", [True, False])
def test_the_new_checks_get_the_name_that_check_reads(release, work, lost):
    release({"a/a.checks.json": "1"})
    forget(work, "manifest") if lost else put(work, {"a/a.checks.json": "damaged"})
    before = contents(work)["a/a.checks.json"]
    assert release({"a/a.checks.json": "2" if lost else "1"}).updated == ["a/a.checks.json"]
    assert contents(work) == {
        "a/a.checks.json": "2" if lost else "1",
        f"{EARLIER}/a/a.checks.old.json": before,
    }


def read(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validator.validate(json.loads(path.read_bytes()))
    return notebook


def cell(notebook, name):
    return next(each for each in notebook.cells if each.id == name)


@FORGETTING
def test_an_edited_index_becomes_the_current_one_and_keeps_the_edit(release, work, forgotten):
    def index(route, code="plot()"):
        cells = [new_markdown_cell(route, id="route"), new_code_cell(code, id="try")]
        return {"index.ipynb": nbformat.writes(new_notebook(cells=cells))}

    release(index("a2 (not yet released)"))
    put(work, index("a2 (not yet released)", "plot(mine)"))
    forget(work, forgotten)
    for route in ("[a2](a2)", "[a2](a2) [a3](a3)"):
        assert release(index(route)).beside == {}
        assert [each.source for each in read(work / "index.ipynb").cells] == [route, "plot(mine)"]


A1 = "a1_knn.ipynb"


@pytest.fixture
def half_done(release, work):
    """An assignment with an exercise still to be added, then worked on. Returns the whole one."""
    whole = read(NOTEBOOKS / "assignments" / "a1_knn" / A1)
    first = read(NOTEBOOKS / "assignments" / "a1_knn" / A1)
    first.cells = [each for each in first.cells if not each.id.endswith("knn_predict")]
    for name in ("about_accuracy", "min_max_scale"):
        cell(first, name).source += "\n# a slip"
        cell(first, name).metadata.nbgrader.checksum = "of the slip"
    release({A1: nbformat.writes(first)})
    cell(first, "accuracy").update(source="my accuracy", id="cut-and-pasted")
    cell(first, "min_max_scale").source = "my scaling"
    cell(first, "explain_scaling").source = "My answer."
    cell(first, "setup").source += "\nimport math"
    cell(first, "check_accuracy").outputs = [new_output("stream", text="Right.")]
    first.cells.insert(4, new_code_cell("progress()", id="helper"))
    put(work, {A1: nbformat.writes(first)})
    return whole


@FORGETTING
def test_a_correction_reaches_a_half_done_assignment(release, work, half_done, forgotten):
    before = (work / A1).read_bytes()
    forget(work, forgotten)
    changes = release({A1: nbformat.writes(half_done)})
    assert (work / changes.merged[A1]).read_bytes() == before and changes.beside == {}

    note, *cells = (now := read(work / A1)).cells
    assert "`knn_predict` is new: look for it under “4. `knn_predict`" in note.source
    assert "Compare your `min_max_scale`" in note.source and "def min_max_scale" in note.source
    assert "Read “1. `accuracy` (2 points)” again" in note.source
    assert "your `accuracy`" not in note.source and changes.merged[A1] in note.source
    mine = {
        "accuracy": "my accuracy",
        "min_max_scale": "my scaling",
        "explain_scaling": "My answer.",
        "setup": cell(half_done, "setup").source + "\nimport math",
    }
    expected = [(each.id, mine.get(each.id, each.source)) for each in half_done.cells]
    expected.insert(4, ("helper", "progress()"))
    assert [(each.id, each.source) for each in cells] == expected
    assert cell(now, "check_accuracy").outputs[0].text == "Right."
    assert release({}).describe() == f"Your work folder is {work}"


def test_an_old_version_saved_from_an_open_tab_is_corrected_again(release, work, half_done):
    before = (work / A1).read_bytes()
    release({A1: nbformat.writes(half_done)})
    corrected = read(work / A1).cells[1:]
    (work / A1).write_bytes(before)
    assert release({}).merged and read(work / A1).cells[1:] == corrected


def test_work_in_a_cell_that_the_course_changed_or_withdrew_is_kept(release, work, half_done):
    cell(half_done, "setup").source += "\nimport this"
    half_done.cells = [each for each in half_done.cells if not each.id.endswith("accuracy")]
    release({A1: nbformat.writes(half_done)})
    cell(half_done, "title").source += "\nOnce more."
    release({A1: nbformat.writes(half_done)})
    note, title, setup, my_setup, answer, helper, *_ = read(work / A1).cells
    assert note.id == "course-update" and title.source.endswith("Once more.")
    assert setup.source.endswith("import this") and my_setup.source.endswith("import math")
    assert (answer.source, answer.metadata, helper.source) == ("my accuracy", {}, "progress()")


def test_a_lost_manifest_alone_changes_no_assignment(release, work, half_done):
    before = contents(work)
    forget(work, "manifest")
    release({})
    assert contents(work) == before


def test_a_corrected_assignment_keeps_the_students_metadata(release, work):
    def assignment(statement):
        made = notebook(statement, "answer")
        made.cells[1].metadata.nbgrader = {"solution": True, "grade_id": "f"}
        made.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        return made

    mine = assignment("old")
    release({"a.ipynb": nbformat.writes(mine)})
    METADATA_EDITS["hidden"](mine)
    METADATA_EDITS["kernel"](mine)
    put(work, {"a.ipynb": json.dumps(mine)})
    release({"a.ipynb": nbformat.writes(assignment("corrected"))})
    merged = nbformat.read(work / "a.ipynb", as_version=4)
    [statement] = [cell for cell in merged.cells if cell.source == "corrected"]
    assert statement.metadata.jupyter.source_hidden and merged.metadata.kernelspec.name == "ml"
