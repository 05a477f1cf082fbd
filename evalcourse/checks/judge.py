"""Step 2 of a check: compare what a function did with the key, and say what to make of it."""

import ast
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from textwrap import indent
from typing import Literal

from evalcourse.checks import credit
from evalcourse.checks.credit import Result
from evalcourse.checks.diagnosis import diagnose
from evalcourse.checks.diagnosis.symptoms import smallest
from evalcourse.checks.expected import restore
from evalcourse.checks.key import Case, Key
from evalcourse.checks.observe import LIBRARIES, Outcome
from evalcourse.checks.shares import share_of
from evalcourse.checks.values import Json, show_argument, show_value

# What kept an answer's results from being judged.
Obstacle = Literal["not defined", "library", "interrupted", "limit"]


@dataclass(frozen=True)
class Verdict:
    """The result of a check, as plain data."""

    name: str
    state: Literal["not started", "wrong", "right"]
    headline: str
    groups: dict[str, float]  # the share of its points that each earns
    evidence: str = ""  # the smallest failing call, and what came of it as a comment
    advice: str = ""
    mistakes: list[str] = field(default_factory=list)  # the names of those that the results show
    given: str = ""  # the source of any function that the failing call was handed
    share: Json = None  # the fields of a `Share`, which then decides the points, not `groups`
    misses_few: bool = False  # so few of the cases that it keeps half of the points
    case: int | None = None  # the position of the visible case in `evidence`
    obstacle: Obstacle | None = None

    @classmethod
    def from_stored(cls, stored: Json) -> "Verdict":
        """The inverse of `asdict`. Records of version 1 hold a single `mistake`."""
        fields = dict(stored)
        if mistake := fields.pop("mistake", ""):
            fields["mistakes"] = [mistake]
        return cls(**fields)

    @property
    def mistake(self) -> str:
        """All the names, as one heading."""
        return "; ".join(self.mistakes)

    @property
    def example(self) -> str:
        """The evidence, as code that runs when it is pasted into a cell."""
        return "\n\n".join(filter(None, [self.given, self.evidence]))

    def points(self, key: Key) -> float:
        most = sum(key.points.values())
        if self.share:
            return float(round(self.share["fraction"] * most, 2))
        earned = sum(key.points[group] * share for group, share in self.groups.items() if share)
        return float(max(round(earned, 4), most / 2 if self.misses_few else 0))

    def by_group(self, points: Mapping[str, float]) -> str:
        """How its points come about, given those of each group."""
        marked, earned = [], 0.0
        for group, share in self.groups.items():
            most = points.get(group, 0)
            earned += share * most
            part = f"◐ {group} ({share * most:g} of {most:g})"
            marked.append(part if 0 < share < 1 else f"{'✓' if share else '✗'} {group} ({most:g})")
        words = f"Points by group of cases: {', '.join(marked)}."
        if self.misses_few and earned < sum(points.values()) / 2:
            words += " Only a few cases fail, so it keeps half of the exercise's points."
        return words


def passes(case: Case, outcome: Outcome) -> bool:
    return (
        "value" in outcome and not outcome.get("changed") and restore(case.expected).allows(outcome)
    )


def no_marks(
    key: Key, headline: str, advice: str = "", mistake: str = "", obstacle: Obstacle | None = None
) -> Verdict:
    nothing, mistakes = dict.fromkeys(key.points, 0.0), [mistake] if mistake else []
    return Verdict(key.name, "wrong", headline, nothing, "", advice, mistakes, obstacle=obstacle)


def uses_library(key: Key, outcomes: Sequence[Outcome]) -> Verdict | None:
    for outcome in outcomes:
        library = outcome.get("library")
        if library and library not in [LIBRARIES[name] for name in key.libraries]:
            advice = (
                "Write it, and every function that it calls, in plain Python and NumPy. "
                f"You may call {library} elsewhere in the notebook, to compare results."
            )
            headline = f"hands the job to {library}, which earns no points"
            return no_marks(key, headline, advice, "calls a library", "library")
    return None


def judge(key: Key, outcomes: Sequence[Outcome]) -> Verdict:
    """Judge the outcomes of the visible cases."""
    if verdict := uses_library(key, outcomes):
        return verdict
    if all(outcome.get("error") == NotImplementedError.__name__ for outcome in outcomes):
        return _not_started(key, outcomes[0].get("function") or key.name)
    verdict = _case_by_case(key, credit.results_of(key, key.cases, outcomes))
    return with_share(verdict, key, key.cases, outcomes, "visible") if key.share else verdict


def with_share(
    verdict: Verdict, key: Key, cases: Sequence[Case], outcomes: Sequence[Outcome], kind: str
) -> Verdict:
    """Give the share that these cases earn, in place of any that the verdict has."""
    results = credit.results_of(key, cases, outcomes)
    share = share_of(
        key, [(r.case.expected, r.outcome["value"]) if r.is_right else None for r in results]
    )
    if any(result.is_right and result.slips for result in results):
        share["fraction"] *= credit.FOR_A_SLIP_OF_FORM
        share["summary"] += " A quarter is taken off, because the function changes its inputs."
    earlier = verdict.share["mistakes"] if verdict.share else {}
    mistakes = [name for name in verdict.mistakes if name not in earlier] + list(share["mistakes"])
    verdict = replace(verdict, share=share, mistakes=mistakes, misses_few=False)
    points, most = verdict.points(key), sum(key.points.values())
    return replace(
        verdict,
        state="right" if points >= most else "wrong",
        headline=f"{points:g} of {most:g} points on the {len(cases)} {kind} cases",
        groups=dict.fromkeys(key.points, float(points >= most)),
    )


def _case_by_case(key: Key, results: list[Result]) -> Verdict:
    groups = credit.credit_by_group(results)
    misses_few = credit.misses_few(key, results, credit.FEW_VISIBLE)
    failures = [result for result in results if not result.passes]
    if not failures:
        headline = f"all {len(results)} cases pass" if key.parameters else "meets the conditions"
        return Verdict(key.name, "right", headline, groups, misses_few=misses_few)

    found = diagnose(key, results)
    shown = next((each.about for each in found if each.about), None) or smallest(failures)
    headline = f"{len(results) - len(failures)} of {len(results)} cases pass"
    if all(result.slips is not None for result in results):
        headline = "right, but in the wrong form"
    verdict = Verdict(
        key.name,
        "wrong",
        headline if key.parameters else "does not meet the conditions",
        groups,
        advice=" ".join(each.message for each in found),
        mistakes=list(dict.fromkeys(each.name for each in found if each.name)),
        misses_few=misses_few,
    )
    return with_example(verdict, key, results.index(shown), _what_happened(shown))


def with_example(verdict: Verdict, key: Key, position: int, what_happened: str) -> Verdict:
    """Show one of the visible cases."""
    evidence = f"{_call(key, position)}\n{indent(what_happened, '# ')}"
    given = "\n\n".join(dict.fromkeys(_given(key.cases[position].arguments)))
    return replace(verdict, evidence=evidence, given=given, case=position)


def _not_started(key: Key, stub: str) -> Verdict:
    headline = "not started"
    advice = "Replace the line `raise NotImplementedError()` with your code and run its cell."
    if stub != key.name:
        headline = f"waiting for {stub}"
        advice = f"It calls `{stub}`, which is not written yet. Finish that first."
    return replace(no_marks(key, headline, advice), state="not started")


def _call(key: Key, position: int) -> str:
    if key.large_inputs:
        return f'{key.name}(*practice_data("{key.name}", {position + 1}))'
    arguments = [show_argument(argument) for argument in key.cases[position].arguments]
    if len(short := f"{key.name}({', '.join(arguments)})") <= 80:
        return short
    lines = (
        f"    {text},  # {name}\n" for name, text in zip(key.parameters, arguments, strict=True)
    )
    return f"{key.name}(\n{''.join(lines)})"


def _what_happened(result: Result) -> str:
    expected, outcome = result.expected, result.outcome
    if "value" not in outcome:
        raised = f"{outcome['error']}: {outcome['message']}".removesuffix(": ")
        where = f"\nat {outcome['line']}" if outcome["line"] else ""
        return f"expected {expected.show(4)}, but it raised {raised}{where}"
    if result.is_right:
        return f"returned {show_value(result.got)}, which is right"
    digits = 4 if expected.show(4) != show_value(result.got, 4) else 9
    wanted, got = expected.show(digits), show_value(result.got, digits)[:1000]
    if len(wanted) + len(got) <= 50:
        return f"expected {wanted}, got {got}"
    return f"expected {wanted}\n     got {got}"


def _given(arguments: Json) -> Iterator[str]:
    """The code that a failing call needs before it can be pasted."""
    for argument in arguments:
        match argument:
            case {"source": source, "keywords": keywords}:
                if keywords:
                    yield "from functools import partial"
                yield _without_annotations(source)
                yield from _given(keywords.values())
            case list():
                yield from _given(argument)


@functools.cache
def _without_annotations(source: str) -> str:
    """They may name types that only the declaration imports."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return ast.unparse(tree)
