"""Search what goes to students for solutions, rubrics, model answers and the seed."""

import functools
import html
import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from evalcourse.checks.expected import leaves
from evalcourse.errors import CourseError
from evalcourse.staff.assignment.markers import RUBRIC, SOLUTION
from evalcourse.staff.assignment.shapes import Shape, shapes_in
from evalcourse.staff.first_cell import packed_files, without_packed

SIGNATURE = re.compile(r'^def .*?:$\s*(""".*?""")?', re.DOTALL | re.MULTILINE)
PLACEHOLDER = re.compile(r"raise NotImplementedError.*|YOUR \w+ HERE")
# A line may leak without these: a bullet, a rubric item's points, a comment on code.
TRIMMINGS = re.compile(r"^\s*(return |[-*+] (\[[^\]]{1,12}\])?|> )|  #.*")
COMMENT = re.compile(r"^ +> .*", re.MULTILINE)
IMPORT = re.compile(r"^ *(from [\w.]+ )?import [\w., ]+$", re.MULTILINE)  # lectures have them too
JSON_TEXT = re.compile(r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"')
TELLTALE = 45  # characters: a line this long is not there by chance
TRIVIAL = 12  # and one this short may be anywhere
SHORT = 12  # shapes, which is about one line of code
# What is ours, or is made from the notebooks, holds no solution that an instructor pasted.
NOT_WRITTEN_BY_HAND = ("evalcourse/", "pages/", "standalone/", "beside/")


@dataclass(frozen=True)
class Secret:
    what: str
    lines: tuple[str, ...]
    shapes: frozenset[Shape] = frozenset()  # of a solution in code
    least_share: float = 1  # of those, for it to count as found

    def is_renamed_in(self, shapes: frozenset[Shape]) -> bool:
        return 0 < self.least_share * len(self.shapes) <= len(self.shapes & shapes)

    def found_in(self, squeezed: str) -> str | None:
        """A line of the secret, if the text has a telltale one or most of them all."""
        found = sorted((line for line in self.lines if line in squeezed), key=len)
        most = 2 * len("".join(found)) > len("".join(self.lines))
        return found[-1] if found and (most or len(found[-1]) >= TELLTALE) else None


def course_secrets(source_folder: Path, seed: str, published: Collection[str] = ()) -> list[Secret]:
    """One assignment can leak another's solution, released or not. None of them is run for this.

    Of the assignments whose solutions are `published`, only the rubrics are secret.
    """
    secrets = [Secret("the course's seed", (seed,))]
    for path in sorted(source_folder.glob("[!.]*/[!.]*.ipynb")):
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        declared = (source_folder / f"{path.parent.name}.py").exists()
        if path.stem == path.parent.name and (declared or "evalcourse" in text):
            secrets += _secrets_in(path.stem, text, path.stem in published)
    return secrets


def _secrets_in(assignment: str, notebook: str, published: bool) -> Iterator[Secret]:
    cells = _cells(notebook)
    given = shapes_in(
        "\n".join(text for text, role, is_code in cells if is_code and role.get("locked"))
    )
    for source, role, is_code in cells:
        solutions, rubrics = SOLUTION.findall(source), RUBRIC.findall(source)
        if not (solutions or rubrics) and role.get("solution"):
            solutions = [SIGNATURE.sub("", source)]  # which a stub will show
        regions = [("rubric", text) for text in rubrics]
        if not published:
            regions += [("solution", text) for text in solutions]
        for what, text in regions:
            where = f"{assignment}'s cell {role['grade_id']}" if "grade_id" in role else assignment
            # The comments in a rubric must not make its items less than most of it.
            for part in dict.fromkeys([text, COMMENT.sub("", text)]):
                shapes, share = (
                    _shapes(part, given) if is_code and what == "solution" else (frozenset(), 1)
                )
                yield Secret(f"the {what} in {where}", _lines(part), shapes, share)


def _shapes(solution: str, given: frozenset[Shape]) -> tuple[frozenset[Shape], float]:
    """The shapes that tell a solution, and the share of them that a copy has."""
    shapes = shapes_in(solution)
    if len(shapes) <= SHORT:  # it may be a line of any function, so it counts only as a whole body
        return shapes_in(f":\n{solution}"), 1
    # An exercise may be to mend code that is given. Then the mending is the secret.
    mended = shapes - given
    return mended if len(mended) > SHORT / 3 else shapes, 0.6


def _lines(text: str) -> tuple[str, ...]:
    pieces = re.split(r"\n|(?<=[.?]) ", IMPORT.sub("", PLACEHOLDER.sub("", text)))
    lines = (_squeeze(TRIMMINGS.sub("", line)) for line in pieces)
    return tuple(line for line in lines if len(line) > TRIVIAL)


def _cells(notebook: str) -> list[tuple[str, dict[str, object], bool]]:
    """Each cell's text, its nbgrader metadata, and whether it is code.

    A damaged notebook is one cell of all its texts.
    """
    try:
        cells = json.loads(notebook)["cells"]
        return [
            ("".join(c["source"]), c["metadata"].get("nbgrader", {}), c["cell_type"] == "code")
            for c in cells
        ]
    except (ValueError, KeyError, TypeError):
        texts = (json.loads(text, strict=False) for text in JSON_TEXT.findall(notebook))
        return [("".join(texts), {}, True)]


def refuse_leaks(name: str, data: bytes, secrets: Iterable[Secret]) -> None:
    """Search a file, and the files that it carries if it is a standalone notebook."""
    secrets = tuple(secrets)
    if name.startswith("evalcourse/") and name.endswith(".py"):
        # An author's short line may be in our code by chance, and they could not take it out.
        secrets = tuple(each for each in secrets if len("".join(each.lines)) >= TELLTALE)
    text = _readable(name, data)
    _search(name, without_packed(text), secrets)
    if name.endswith((".ipynb", ".json", ".py", ".md", ".txt", ".toml")):
        _search_for_renamed(name, data, secrets)
    for inner, packed in packed_files(text):
        try:
            _search_packed(inner, packed, secrets)
        except CourseError as error:
            raise CourseError(f"In {name}, {error}") from None


@functools.lru_cache(maxsize=256)  # all standalone notebooks carry much the same
def _search_packed(name: str, data: bytes, secrets: tuple[Secret, ...]) -> None:
    refuse_leaks(name, data, secrets)


def _search(name: str, text: str, secrets: Iterable[Secret]) -> None:
    squeezed = _squeeze(text)
    for secret in secrets:
        if line := secret.found_in(squeezed):
            raise CourseError(
                f"{name} would show students {secret.what}. It holds, spaces aside: {line[:80]}\n"
                "Remove or reword it there."
            )


def _search_for_renamed(name: str, data: bytes, secrets: Iterable[Secret]) -> None:
    if name.startswith(NOT_WRITTEN_BY_HAND):
        return
    text = data.decode("utf-8", errors="replace")
    if name.endswith(".ipynb"):
        text = "\n".join(source for source, _, _ in _cells(text))
    elif name.endswith(".json"):  # hints and messages: the cases would only take time
        texts = (each for each in JSON_TEXT.findall(text) if " " in each)
        text = "\n".join(json.loads(each, strict=False) for each in texts)
    shapes = shapes_in(text)
    for secret in secrets:
        if secret.is_renamed_in(shapes):
            raise CourseError(
                f"{name} would show students {secret.what}. It holds the same code, with other "
                "names for the variables. Remove it there, or work the result out another way."
            )


def _readable(name: str, data: bytes) -> str:
    """A file's text as a reader would meet it, with the format's escapes undone."""
    text = data.decode("utf-8", errors="replace")
    if name.startswith("pages/frames/"):  # nearly all of it is pictures, which hold no text
        text = re.sub(r"data:image/webp;base64,[\w+/=]+", "", text)
    if name.endswith((".ipynb", ".json")):
        try:
            return "".join(map(str, leaves(json.loads(text))))
        except ValueError:
            return text
    return html.unescape(re.sub(r"<[^>]*>", "", text)) if name.endswith(".html") else text


def _squeeze(text: str) -> str:
    return "".join(text.split())
