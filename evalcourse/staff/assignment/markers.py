"""The lines that mark solutions and rubrics in a source notebook."""

import re


def _region(kind: str) -> re.Pattern[str]:
    """Its one group is the text between the markers. With no end marker, that is all the rest."""
    return re.compile(rf"^.*BEGIN {kind}.*\n((?s:.*?))(?:^.*END {kind}.*$|\Z)", re.MULTILINE)


SOLUTION = _region("SOLUTION")
RUBRIC = _region("MARK SCHEME")
ANY_MARKER = re.compile(  # mistyped ones too
    r"(#|=|^)\s*(BEGIN|END)[ _-]*(SOLUTION|MARK|HIDDEN|RUBRIC)|^\s*===+ *(BEGIN|END) \w+",
    re.IGNORECASE | re.MULTILINE,
)
ITEM = re.compile(  # of a rubric
    r"^ ?[-*+] +\[ *([-+−]? *\d*[.,]?\d+) *(?:points?|pts?)? *\](?!\() *"
    r"(\S.*(?:(?:\n[ \t]*)*\n(?:[ \t]{2,}\S|\t\S|[ \t]*>).*)*)",  # with the lines indented below it
    re.MULTILINE,
)


def without_rubric_and_markers(source: str) -> str:
    return re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", RUBRIC.sub("", source))
