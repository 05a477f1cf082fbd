"""Who should have handed in, and with whom. The TA's own files are kept, and read each time."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from evalcourse.errors import CourseError
from evalcourse.staff.files import write_atomically
from evalcourse.staff.lms.groups import Groups, Member, read_groups
from evalcourse.staff.lms.layouts import Layout, find, read_layout
from evalcourse.staff.lms.matching import RowIndex, bare_id, match_rows, without_submission
from evalcourse.staff.lms.table import Row, Table
from evalcourse.staff.submissions.identity import Identity, safe_id

ROSTER, GROUPS = "roster.csv", "groups.csv"
MAX_SIZE = 20_000_000


def read_given(path: Path) -> bytes:
    if not path.is_file():
        raise CourseError(f"There is no file {path}. Export it from the LMS first.")
    if path.stat().st_size > MAX_SIZE:
        raise CourseError(f"{path} is past the limit of 20 MB. Give a CSV of this class alone.")
    return path.read_bytes()


def checked_lists(roster: Path | None, groups: Path | None) -> dict[str, bytes]:
    """The files to keep, once it is sure that they can be read."""
    lists = {
        name: read_given(path) for name, path in {ROSTER: roster, GROUPS: groups}.items() if path
    }
    if roster:
        read_layout(lists[ROSTER], "roster")
    if groups:
        read_groups(lists[GROUPS])
    return lists


def keep_lists(results: Path, lists: dict[str, bytes]) -> None:
    for name, data in lists.items():
        write_atomically(results / name, data)


def groups_in(results: Path) -> dict[str, list[Member]]:
    return read_groups((results / GROUPS).read_bytes()) if (results / GROUPS).is_file() else {}


def not_handed_in(results: Path, identities: Sequence[Identity]) -> tuple[list[str], list[str]]:
    """Those on the roster with no submission, and notices about whom it could not place."""
    if not (results / ROSTER).is_file():
        return [], []
    try:
        layout = read_layout((results / ROSTER).read_bytes(), "roster")
        matches, notices = match_rows(identities, layout, groups_in(results))
    except CourseError as error:  # it must not hold up the scores
        return [], [str(error)]
    if unplaced := [who.name for who, m in zip(identities, matches, strict=True) if not m.rows]:
        notices.append(f"Handed in, but not found on the roster: {', '.join(unplaced)}.")
    return [layout.describe(row) for row in without_submission(layout, matches)], notices


def on_roster(roster: bytes, identities: Sequence[Identity], groups: Groups) -> list[bool]:
    """Whether each may be someone on the roster. An anonymous student may be anyone."""
    index = RowIndex(read_layout(roster, "roster"), identities, groups)
    return [bool(index.match(who).rows) or who.lms_id.startswith("anon_") for who in identities]


def names_on_roster(
    roster: bytes, identities: Sequence[Identity], groups: Groups
) -> dict[str, str]:
    """The full name for each student_id whose own row is beyond doubt."""
    layout = read_layout(roster, "roster")
    matches, _ = match_rows(identities, layout, groups)
    names = {
        who.student_id: layout.name(match.rows[0])
        for who, match in zip(identities, matches, strict=True)
        if not (match.problem or match.group)
    }
    return {student_id: name for student_id, name in names.items() if name and "?" not in name}


def same_group(
    identities: Sequence[Identity], roster: bytes | None, groups: Groups
) -> dict[str, list[str]]:
    """The groups that have more than one submission, with the student_id of each."""
    layout = read_layout(roster, "roster") if roster else _as_roster(groups)
    index = RowIndex(layout, identities, groups if roster else {})
    matches = [index.match(who) for who in identities]
    # In a translated worksheet, the column that may hold groups may also hold markers or dates.
    is_sure = layout.group in find(layout.header, "group") or any(m.group for m in matches)
    known = index.groups if is_sure else index.members
    group_of = {row: group for group, rows in known.items() for row in rows}
    found = defaultdict(list)
    for who, match in zip(identities, matches, strict=True):
        group = match.group or (group_of.get(match.rows[0]) if len(match.rows) == 1 else "")
        # An older Moodle gives each member a copy of the one submission, as "Group-Full Name".
        if group and not (who.system == "moodle" and who.name.startswith(f"{group}-")):
            found[group].append(who.student_id)
    return {group: ids for group, ids in found.items() if len(ids) > 1}


def _as_roster(groups: Groups) -> Layout:
    """A row for each member: the group, what may be their name, and what may be their ids."""
    rows = [
        Row(member.line, "", [], [group, member.keys[-1], *member.keys])
        for group, members in groups.items()
        for member in members
    ]
    keys = list(range(2, max((len(row.cells) for row in rows), default=0)))
    table, header = Table("groups file", "utf_8", False, ",", rows), Row(0, "", [], ["group"])
    return Layout("roster", table, header, rows, [], keys, names=[1], group=0)


def read_students(roster: bytes) -> list[Identity]:
    """Everyone on a gradebook or a plain roster, named so that `fill_gradebook` finds them."""
    layout = read_layout(roster, "roster")
    students: dict[str, Identity] = {}
    for row in layout.students:
        student = _student_in(layout, row)
        if students.setdefault(student.student_id.casefold(), student) is not student:
            raise CourseError(
                f"Line {row.line} of the roster has {student.lms_id} a second time. "
                "Give each student one row, and an id of their own."
            )
    return list(students.values())


def _student_in(layout: Layout, row: Row) -> Identity:
    name, ids = layout.name(row), [bare_id(each) for each in layout.ids(row)]
    if layout.system == "moodle" and len(ids) > 1:
        ids = ids[1:]  # each assignment numbers its participants anew
    elif layout.system in ("canvas", "moodle") and (key := bare_id(layout.own_key(row))):
        return Identity(safe_id(f"{layout.system}-{key}"), name, layout.system, key)
    ids = ids or [name]
    # A gradebook may hold either. The last, often an address, is the least likely to be mistaken.
    is_safe = safe_id(ids[0]) == ids[0]
    return Identity(safe_id(ids[0]), name, "folder", ids[-1] if is_safe else ids[0])
