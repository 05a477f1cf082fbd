"""An assignment in Formgrader, as a TA marks it."""

import sys

from playwright.sync_api import expect

from evalcourse.staff.commands.steps import grade as grade_class
from tests.browser.lab import Tab, serve
from tests.staff.courses import A1, WRITTEN, grades, hand_in, notebook, released_course
from tests.staff.stock import nbgrader


def test_formgrader_opens_both_graders_results_and_takes_a_mark(browser, tmp_path):
    course = released_course(tmp_path)
    hand_in(course.path("submitted", A1, "by-nbgrader"), {A1: notebook()})
    nbgrader("autograde", A1, cwd=course.root)
    folder = hand_in(tmp_path / "class", {"by-evalcourse": notebook()})
    grade_class(course, A1, folder)
    with course.gradebook() as gradebook:
        ids = [each.id for each in gradebook.notebook_submissions(A1, A1)]

    lab = [sys.executable, "-m", "jupyterlab"]
    with serve(course.root, command=lab) as server, Tab(browser, server) as tab:
        tab.page.route("https://**", lambda route: route.abort())  # its MathJax is on the web
        tab.page.request.get(server.url("lab"))  # for the cookies that a TA would have by now
        for submission in ids:
            tab.page.goto(server.url(f"formgrader/submissions/{submission}/"))
            for text in ("Rubric.", "all visible and hidden cases pass", "Body mass swamps"):
                expect(tab.page.locator("body")).to_contain_text(text)
            tab.page.wait_for_function("window.formgrader?.grades?.loaded")
            with tab.page.expect_response(lambda response: response.request.method == "PUT"):
                tab.page.locator(f"input#{WRITTEN}").fill("2.5")
                tab.page.keyboard.press("Tab")
    grade_class(course, A1, folder)
    assert [row["score"] for row in grades(course).values()] == ["14.5", "14.5"]


def test_the_generate_and_autograde_buttons_work(browser, tmp_path):
    course = released_course(tmp_path)
    hand_in(course.path("submitted", A1, "generated"), {A1: notebook(accuracy="")})
    lab = [sys.executable, "-m", "jupyterlab"]
    with serve(course.root, command=lab) as server, Tab(browser, server) as tab:
        tab.page.route("https://**", lambda route: route.abort())
        tab.page.request.get(server.url("lab"))
        for page, button in {"": ".assign a", f"/manage_submissions/{A1}": ".autograde a"}.items():
            tab.page.goto(server.url(f"formgrader{page}"))
            tab.page.locator(button).click()
            expect(tab.page.locator(".modal-title")).to_have_text("Success", timeout=120_000)
    with course.gradebook() as gradebook:
        assert gradebook.find_submission(A1, "generated").score == 10
