"""What a TA must look at before a score is final."""

from dataclasses import dataclass
from enum import StrEnum

from evalcourse.staff.files import digest


class Kind(StrEnum):
    """The report's template says what to do about each. The values are stored."""

    UNGRADABLE = "ungradable"
    OTHER_NOTEBOOK = "other notebook"  # another file of the attempt holds different work
    DOUBTFUL_FILE = "doubtful file"
    OTHER_ATTEMPT = "other attempt"  # another attempt may be the one that should count
    OTHER_RELEASE = "other release"  # the notebook answers an exercise that is no longer asked
    OTHER_MEMBER = "other member"  # of the student's group handed in too
    MARKED_APART = "marked apart"  # from the others in their group on Gradescope
    OTHERS_EXTENSION = "other's extension"  # which nobody used, may be meant for them
    NO_TIME = "unread time"
    LIMIT = "limit"
    COMPUTER = "computer"  # the cause may be the grader's, and not the student's
    CHANGED_SINCE_MARKED = "changed since marked"
    CHANGED_SINCE_SHEET = "changed since its sheet"  # so the sheet's mark was not entered
    MARKERS_DIFFER = "markers differ"
    TWO_MARKS = "two marks"  # one from a sheet, and one given by hand
    OUT_OF_RANGE = "out of range"
    # Of an exam:
    UNREAD_CELL = "unread cell"
    MISTYPED = "mistyped"  # a cell or a row reads well, but is probably not what the paper says
    TYPED_FILES = "typed files"  # disagree, are not finished, or are the key
    UNKNOWN_PAPER = "unknown paper"
    WHOSE_PAPER = "whose paper"
    OTHER_PAPER = "other paper"  # fits the answers far better than their own


class Cause(StrEnum):
    """Why an answer may do worse here than on the student's computer. The values are stored."""

    MISSING = "missing module"
    VERSION = "other version"  # of Python or a library
    REFUSED = "refused"  # a file, the network, a process or the keyboard
    BUSY = "busy computer"
    SAVED_CHECK = "saved check"  # it did better there, and nothing says why


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    text: str
    question: str = ""  # the exercise or written question that it is about, if one
    about: str = ""  # the work or marks that it concerns. Settling it holds for those alone
    cause: Cause | None = None  # of a finding about the computer

    @property
    def id(self) -> str:
        return digest([self.kind.value, self.question, self.about])[:6]
