"""A marking sheet in Chromium, with no network and no mouse. All answers are generated."""

import html
import re
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from evalcourse.staff.course import open_course
from evalcourse.staff.demo.samples import answered
from evalcourse.staff.release.steps import release
from tests.staff.courses import (
    A1,
    RIGHT,
    WRITTEN,
    grades,
    hand_in,
    mark_by_hand,
    released_course,
    run,
)
from tests.staff.lms.samples import build_sample
from tests.staff.marking.support import (
    ITEMS,
    Marker,
    generated_answer,
    grade_quickly,
    plot,
    sheet_path,
    written,
)

CLASS, DIFFERENT = 200, 190
REUSED = "Please write whole sentences."
MARKUP = (
    "Markup: <script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> </script><!-- "
    "[link](javascript:window.ran=1) ![far](missing.png) ![own](attachment:own.png) "
    r"$\href{javascript:window.ran=1}{x^2} \text{<b>b</b>}$ $\newcommand{\a}{\a\a}\a$ {{ 7 * 7 }}"
)


class Sheet:
    def __init__(self, context, path):
        self.page, self.problems = context.new_page(), []
        self.page.on("pageerror", lambda error: self.problems.append(error))
        self.page.on("console", lambda line: self.problems.append(line.text))
        self.page.on("request", lambda r: r.url == path.as_uri() or self.problems.append(r.url))
        self.page.goto(path.as_uri())

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def type(self, text):
        self.page.keyboard.insert_text(text)
        return self

    def text(self, name):
        return self.page.evaluate("name => document.getElementById(name).innerText", name)

    def go_to(self, words):
        self.press(*["ArrowLeft"] * 5)
        for _ in range(5):
            if words in self.text("answer"):
                return self
            self.press("ArrowRight")
        raise AssertionError(words)

    @property
    def score(self):
        return self.page.input_value("#score")

    def hand_back(self, path):
        with self.page.expect_download() as download:
            self.press("h")
        download.value.save_as(path)
        assert self.problems == []
        return path


@pytest.fixture
def context(browser):
    with browser.new_context(offline=True) as context:
        yield context


@pytest.fixture
def course(tmp_path):
    course = released_course(tmp_path)
    files = {name: written(f"Answer of {name}.", plot()) for name in ("one", "two", "three")}
    files["markup"] = written(MARKUP, attachments={"own.png": {"image/png": plot()}})
    files |= {"pdf/a1_knn.ipynb": written("YOUR ANSWER HERE"), "pdf/my name.pdf": b"%PDF"}
    grade_quickly(course, hand_in(tmp_path / "class", files))
    run(course, "mark", A1)
    return course


def marks(course):
    return {student: row[WRITTEN] for student, row in grades(course).items() if row[WRITTEN]}


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def deserved(number):
    """The ticks, the score of the marker's own and the comment for a generated answer."""
    ticks = [index for index in range(9) if (number * 37 % 511 + 1) >> index & 1][:3]
    comment = {0: f"=See me about <b>{number}</b>.", 1: REUSED}.get(number % 8, "")
    return ticks, 2.25 if number % 25 == 0 else None, comment


def test_three_markers_mark_a_class_of_200_by_keyboard(context, tmp_path):
    course, numbers = released_course(tmp_path), [index % DIFFERENT for index in range(CLASS)]
    sample = build_sample("moodle", [written(generated_answer(n)) for n in numbers], tmp_path)
    grade_quickly(course, sample.download)
    run(course, "mark", A1, "--markers", 3)

    files, seen = [], []
    for marker in (1, 2, 3):
        sheet, has_typed = Sheet(context, sheet_path(course, marker)), False
        assert not any(each.name in sheet.page.content() for each in sample.students[:6])
        total = int(sheet.text("count").split()[2])
        assert total in (63, 64)
        for place in range(total):
            seen.append(int(re.search(r"answer (\d+)", sheet.text("answer"))[1]))
            ticks, score, comment = deserved(seen[-1])
            sheet.press(*(str(index + 1) for index in ticks))
            if place == total // 2:
                sheet.page.reload()
            if comment == REUSED and has_typed:
                sheet.press("c").type("whole").press("ArrowDown", "Enter")
            elif comment:
                sheet.press("c").type(comment).press("Enter")
                has_typed |= comment == REUSED
            if score:
                sheet.press("s").type(str(score))
            sheet.press("Enter")
        assert "All is marked" in sheet.text("message")
        files.append(sheet.hand_back(tmp_path / f"{marker}.json"))
    assert sorted(seen) == list(range(DIFFERENT))
    assert max(file.stat().st_size for file in files) < 30_000

    assert "still to mark: 0" in run(course, "mark", A1, *files)
    run(course, "export", A1, sample.gradebook, "--output", tmp_path / "filled.csv")
    due = [deserved(number) for number in numbers]
    scores = [12 + (own or sum(ITEMS[i].points for i in ticks)) for ticks, own, _ in due]
    assert sample.scores((tmp_path / "filled.csv").read_bytes()) == sample.expected(scores, 15)
    with zipfile.ZipFile(course.results(A1) / "feedback.zip") as packed:
        pages = {name: words(packed.read(name).decode()) for name in packed.namelist()}
    for student, (ticks, _, comment), score in zip(sample.students, due, scores, strict=True):
        [page] = [page for name, page in pages.items() if f"_{student.number}_" in name]
        assert f"{score:g} of 15 points." in page
        assert [index for index, item in enumerate(ITEMS) if item.comment in page] == ticks
        assert re.findall(f"=See me about .*?</b>.|{REUSED}", page) == [comment] * bool(comment)


def test_two_tabs_a_closed_tab_and_another_browser_lose_nothing(browser, context, course, tmp_path):
    first, second = Sheet(context, sheet_path(course)), Sheet(context, sheet_path(course))
    first.go_to("of one").press("1")
    second.go_to("of two").press("a")
    first.go_to("of three").press("1")
    expect(second.page.locator("#count")).to_have_text("3 of 5 marked")
    second.go_to("of three").press("2", "c").type("Half a comm")
    first.page.close()
    second.page.close()
    here = Sheet(context, sheet_path(course)).hand_back(tmp_path / "here.json")

    with browser.new_context(offline=True) as elsewhere:
        sheet = Sheet(elsewhere, sheet_path(course))
        sheet.page.set_input_files("#file", here)
        expect(sheet.page.locator("#count")).to_have_text("3 of 5 marked")
        there = sheet.go_to("of one").press("2", "4").hand_back(tmp_path / "there.json")
    assert "To review" not in run(course, "mark", A1, there, here)
    assert marks(course) == {"one": "1.5", "two": "3", "three": "1"}
    assert "Half a comm" in course.feedback_page(A1, "three").read_text(encoding="utf-8")


def test_new_points_for_an_item_change_every_answer_that_has_it(context, course, tmp_path):
    run(course, "mark", A1, Marker(course).mark("of three", [0]).file())
    sheet = Sheet(context, sheet_path(course))
    sheet.go_to("of one").press("1", "2").go_to("of two").press("1", "z", "u")
    sheet.press("r").type("1.25").press(*["Tab"] * len(ITEMS)).type("-0.25").press("Tab")
    sheet.type("Too *long*.").press("Enter", "0")
    assert (sheet.score, sheet.go_to("of one").score) == ("1", "1.75")
    sheet.go_to("Markup").press("s", "3", "1", "Enter")
    assert sheet.text("message") == "Type a number from 0 to 3."
    run(course, "mark", A1, sheet.press("Escape").hand_back(tmp_path / "marks.json"))
    assert marks(course) == {"one": "1.75", "two": "1", "three": "1.25"}
    assert "Too <em>long</em>" in course.feedback_page(A1, "two").read_text(encoding="utf-8")


def test_a_new_sheet_shows_what_is_in_doubt_and_settles_it(context, course, tmp_path):
    rivals = [Marker(course).mark("of one", score=score) for score in (1, 2)]
    mark_by_hand(course, "two", 2.5)
    run(course, "mark", A1, *(each.mark("of two", [0]).file() for each in rivals))
    run(course, "mark", A1, "--names")
    sheet = Sheet(context, sheet_path(course))
    assert "1 on sheet 1 and 2 on sheet 1" in sheet.go_to("of one").text("notices")
    assert (sheet.score, sheet.text("who")) == ("", "one")
    assert "has 2.5 in the gradebook" in sheet.press("a").go_to("of two").text("notices")
    said = run(course, "mark", A1, sheet.press("2").hand_back(tmp_path / "marks.json"))
    assert marks(course) == {"one": "3", "two": "1"}
    assert "To review" not in said


def test_a_students_markup_is_harmless_and_their_pictures_show(context, course):
    sheet = Sheet(context, sheet_path(course)).go_to("Markup")
    answer = sheet.page.locator("#answer")
    assert "script>window.ran = 1" in answer.inner_text()
    assert "{{ 7 * 7 }}" in answer.inner_text()
    assert answer.locator("script, a, b, [href], [onerror]").count() == 0
    assert answer.locator("math msup").count() == 1
    expect(answer.locator("img")).to_have_js_property("naturalWidth", 700)
    sheet.go_to("of one")
    expect(sheet.page.locator("#outputs img")).to_have_js_property("naturalWidth", 700)
    link = sheet.go_to("YOUR ANSWER").page.get_attribute("#notices a", "href")
    assert (sheet_path(course).parent / link).read_bytes() == b"%PDF"
    assert "name" not in link
    assert (sheet.page.evaluate("window.ran"), sheet.problems) == (None, [])


def test_a_prose_rubric_takes_a_typed_score_even_where_nothing_can_be_saved(
    context, course, tmp_path
):
    source = course.source_folder / A1 / f"{A1}.ipynb"
    source.write_bytes(re.sub(rb'"- \[[\d.]+\] ', b'"- ', source.read_bytes()))
    run(open_course(course.root), "mark", A1)
    context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    sheet = Sheet(context, sheet_path(course))
    assert "Names body mass" in sheet.text("rubric")
    sheet.go_to("of one").press("2", ",", "5", "Enter").go_to("of two").press("0", "Enter")
    assert sheet.page.is_visible("#unsaved")
    run(course, "mark", A1, sheet.hand_back(tmp_path / "marks.json"))
    assert marks(course) == {"one": "2.5", "two": "0"}


def test_questions_come_one_after_the_other_and_a_task_may_count_down(context, tmp_path):
    course = released_course(tmp_path)
    path = course.source_folder / A1 / f"{A1}.ipynb"
    source = nbformat.read(path, 4)
    scheme = "Reflect.\n\n=== BEGIN MARK SCHEME ===\n- [-0.5] Vague.\n=== END MARK SCHEME ==="
    role = {"grade_id": "reflect", "points": 2, "task": True, "locked": True, "schema_version": 3}
    role |= {"grade": False, "solution": False}
    source.cells.append(nbformat.v4.new_markdown_cell(scheme, metadata={"nbgrader": role}))
    nbformat.write(source, path)
    release(course, [A1], pages=False, report=lambda line: None)
    files = {name: answered(course.assignment(A1), RIGHT | {WRITTEN: "Mass."}) for name in "ab"}
    for name, own in files.items():
        own.cells.append(nbformat.v4.new_markdown_cell(f"Reflection of {name}."))
    grade_quickly(course, hand_in(tmp_path / "class", files))
    run(course, "mark", A1)

    sheet = Sheet(context, sheet_path(course)).press("a", "Enter", "a", "Enter")
    assert sheet.text("statement") == "Reflect."
    assert sheet.page.is_hidden("#outputs")  # nobody has a plot, so none is missed
    for _ in files:
        sheet.press("1" if "of a" in sheet.text("added") else "a", "Enter")
    run(course, "mark", A1, sheet.hand_back(tmp_path / "marks.json"))
    assert [row["score"] for row in grades(course).values()] == ["16.5", "17"]
