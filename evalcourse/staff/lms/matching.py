"""Find each student's row in a gradebook, or say why that cannot be done for certain."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from evalcourse.errors import CourseError
from evalcourse.staff.lms.groups import Groups
from evalcourse.staff.lms.layouts import Layout
from evalcourse.staff.lms.table import Row
from evalcourse.staff.submissions.identity import WITHOUT_LMS, Identity, without_accents


@dataclass(frozen=True)
class Match:
    """With no `problem`, the rows that get a submission's score: its own, or its group's."""

    rows: list[Row]
    problem: str = ""
    by_name: bool = False
    group: str = ""  # if the submission bears a group's name
    others: list[Row] = field(default_factory=list)  # members who did not hand it in themselves


def match_rows(
    identities: Sequence[Identity], layout: Layout, groups: Groups
) -> tuple[list[Match], list[str]]:
    """Return a match for each submission, in order, and notices. No row gets two scores."""
    index = RowIndex(layout, identities, groups)
    matches = [index.match(identity) for identity in identities]
    owners = Counter(m.rows[0] for m in matches if len(m.rows) == 1 and not m.group)
    named = Counter(match.group for match in matches)
    for number, (identity, match) in enumerate(zip(identities, matches, strict=True)):
        if match.problem:
            continue
        rows = " and ".join(map(layout.describe, match.rows))
        if match.group and named[match.group] > 1:
            match = Match(match.rows, f"another submission is also that of {match.group}")
        elif match.group:  # a member who handed in alone keeps their own score
            rest = [row for row in match.rows if row not in owners]
            match = replace(match, rows=rest, others=rest if layout.group is None else [])
        elif len(match.rows) > 1:
            match = Match(match.rows, f"matches more than one row: {rows}")
        elif owners[match.rows[0]] > 1:
            match = Match(match.rows, f"another submission matches the same row, {rows}")
        if match.problem and layout.system == "brightspace":
            match = replace(match, problem=f"{match.problem}. {_say_whose(identity)}")
        matches[number] = match
    others = {group: rows for group, rows in index.members.items() if not named[group]}
    return matches, index.notices + _share_with_members(matches, others, layout)


def without_submission(layout: Layout, matches: Sequence[Match]) -> list[Row]:
    claimed = {row for match in matches for row in match.rows}
    return [row for row in layout.students if row not in claimed]


def _say_whose(identity: Identity) -> str:
    return (
        "To say whose work it is, give --groups a CSV with the header `group,id` and the line "
        f"`{identity.student_id},ID`, where ID is the student's id or username"
    )


def _share_with_members(
    matches: list[Match], groups: dict[str, list[Row]], layout: Layout
) -> list[str]:
    """Give a group's other members the submission that one of them made. Return notices."""
    owner = {row: number for number, match in enumerate(matches) for row in match.rows}
    notices = []
    for group, members in groups.items():
        theirs = list({owner[row] for row in members if row in owner})
        rest = [row for row in members if row not in owner]
        if len(theirs) == 1 and not (match := matches[theirs[0]]).problem:
            matches[theirs[0]] = replace(match, rows=match.rows + rest, others=rest)
        elif theirs and rest:
            names = ", ".join(map(layout.describe, rest))
            notices.append(
                f"More than one member of {group} handed in, so no score went to {names}. "
                "Remove the submissions that should not count, with `evalcourse attempts`."
            )
    return notices


class RowIndex:
    """A file's rows, by all that a download or a groups file may call a student."""

    def __init__(self, layout: Layout, identities: Sequence[Identity], groups: Groups) -> None:
        self.layout = layout
        self.by_own_key: dict[str, list[Row]] = defaultdict(list)
        self.by_any_key: dict[str, list[Row]] = defaultdict(list)
        self.by_name: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        self.by_letters: dict[str, list[Row]] = defaultdict(list)
        by_group: dict[str, list[Row]] = defaultdict(list)
        for row in layout.students:
            if layout.group is not None:
                by_group[row[layout.group]].append(row)
            keys = [_key(row[column]) for column in layout.keys]
            if layout.system == "roster":  # an address often starts with the username
                keys += [key.partition("@")[0] for key in keys]
            else:
                self.by_own_key[_key(layout.own_key(row))].append(row)
            for key in set(keys) - {""}:
                self.by_any_key[key].append(row)
            if words := _words(layout.name(row)):
                self.by_name[words].append(row)
                self.by_letters[_sorted_letters(layout.name(row))].append(row)
        self.by_digits = {_digits(key): key for key in self.by_any_key}
        self.notices: list[str] = []
        self.members = self._members(groups)
        self.groups = by_group | self.members
        self.groups_by_letters: dict[str, list[str]] = defaultdict(list)
        for group, rows in self.groups.items():
            if rows and _letters(group):
                self.groups_by_letters[_letters(group)].append(group)
        # If the file has the download's ids, a row with another id is another student's.
        found = [(who, rows) for who in identities if (rows := self._with_id(who))]
        self.most_ids_fit = len(found) > min(len(identities), len(layout.students)) / 2
        self.ids_and_names_fit = any(self._is_named(rows[0], who.name) for who, rows in found)

    def _members(self, groups: Groups) -> dict[str, list[Row]]:
        """Each group's rows. A member who has no row for certain gets a notice."""
        rows: dict[str, list[Row]] = {group: [] for group in groups}
        group_of: dict[Row, str] = {}
        for group, member in ((name, each) for name in groups for each in groups[name]):
            found = _agreed(
                *(self.by_any_key.get(_key(text), []) for text in member.keys),
                *(self.by_name.get(_words(text), []) for text in member.keys),
            )
            if len(found) != 1:
                many = "more than one student" if found else "no student"
                self.notices.append(
                    f"Line {member.line} of the groups file, {member.keys[0]}, fits {many}."
                )
            elif (other := group_of.setdefault(found[0], group)) != group:
                raise CourseError(
                    f"The groups file has {member.keys[0]} in both {other} and {group}. "
                    "Leave each student in one group."
                )
            elif found[0] not in rows[group]:
                rows[group] += found
        return rows

    def match(self, identity: Identity) -> Match:
        """The rows that fit, whatever other submissions there are."""
        system, key = self.layout.system, _key(identity.lms_id or identity.student_id)
        if as_group := self._as_group(identity):
            return as_group
        if system == "roster":
            return self._in_plain_list(identity)
        if identity.system in WITHOUT_LMS:
            if rows := self._with_id(identity):
                return Match(rows)
            if len(words := _words(key)) > 1 and words in self.by_name:
                return Match(self.by_name[words], by_name=True)
            return self._no_row(key, "id, username or e-mail address")
        if identity.system == "gradescope":
            return self._gradescope(identity)
        if identity.system != system:
            return Match([], f"came from {identity.system.title()}, not from {system.title()}")
        if system == "brightspace":
            return self._brightspace(identity)
        if system == "canvas" and key.startswith("anon_"):
            return Match([], "is anonymous: download again once Canvas shows the names")
        rows = self.by_own_key.get(key, [])
        match = Match(rows) if rows else self._no_row(key, self.layout.header[self.layout.keys[0]])
        if system == "canvas":
            return self._canvas(identity, match)
        if system == "moodle" and identity.name != identity.student_id:
            return self._moodle(identity, rows)
        return match

    def _as_group(self, identity: Identity) -> Match | None:
        """Moodle names a group's files after the group, and so may a TA."""
        if rows := self.members.get(identity.student_id):  # the TA has said whose work it is
            return Match(rows, group=identity.student_id if len(rows) > 1 else "")
        if identity.system == "gradescope":  # it names each member, and never a group
            return None
        alike = self.groups_by_letters.get(_letters(identity.name), [])
        alike = [identity.name] if identity.name in alike else alike
        if len(alike) > 1:
            return Match([], f"may be the submission of {' or of '.join(alike)}")
        if not alike or (identity.system in WITHOUT_LMS and self._with_id(identity)):
            return None
        return Match(self.groups[alike[0]], group=alike[0])

    def _with_id(self, identity: Identity) -> list[Row]:
        keys = (_key(identity.lms_id), _key(identity.student_id))
        return next((self.by_any_key[key] for key in keys if key in self.by_any_key), [])

    def _is_named(self, row: Row, name: str) -> bool:
        return row in self.by_letters.get(_sorted_letters(name), [])

    def _fits_another(self, row: Row, name: str) -> bool:
        """Whether another row's name fits better. A first name in common proves little."""
        if self._is_named(row, name):
            return False
        words = _words(name)
        shared = max(len({*words} & {*_words(self.layout.name(row))}), 1)
        return any(key == words or len({*words} & {*key}) > shared for key in self.by_name)

    def _no_row(self, key: str, what: str) -> Match:
        problem = f"no row has {key} as its {what}"
        cell = self.by_digits.get(_digits(key)) or self.by_digits.get("e+")
        if cell and key.isdecimal():
            problem += f"; a spreadsheet may have turned it into {cell}, so export again"
        return Match([], problem)

    def _in_plain_list(self, identity: Identity) -> Match:
        parts = identity.name.split(" - ")
        keyed = _agreed(self._with_id(identity), *(self.by_any_key.get(_key(p), []) for p in parts))
        named = _agreed(*(self.by_name.get(_words(part), []) for part in parts))
        named = named or self.by_letters.get(_sorted_letters(identity.name), [])
        if self.ids_and_names_fit or (self.most_ids_fit and not keyed):
            named = [row for row in named if row in keyed or not self.layout.ids(row)]
        rows = _agreed(keyed, named)
        return Match(rows, by_name=not keyed) if rows else Match([], "fits no row")

    def _gradescope(self, identity: Identity) -> Match:
        """Students may type their own SID there, so one that nothing bears out is not enough."""
        layout, sid = self.layout, _key(identity.lms_id)
        # Canvas's own number for one student may be another's SID.
        columns = layout.keys[1:] if layout.system == "canvas" else layout.keys
        rows = self.by_any_key.get(sid, [])
        numbered = [row for row in rows if any(_key(row[column]) == sid for column in columns)]
        addressed = self.by_any_key.get(_key(identity.email), [])
        if not (rows := _agreed(numbered, addressed)):
            given = " or ".join(filter(None, [identity.lms_id, identity.email]))
            return Match([], f"no row has {given} as its SID or address. {_say_whose(identity)}")
        name = layout.name(rows[0])
        is_comparable = name and layout.is_legible(name) and identity.name != identity.student_id
        is_other_name = is_comparable and set(_words(name)).isdisjoint(_words(identity.name))
        is_other_name = is_other_name or self._fits_another(rows[0], identity.name)
        if len(rows) > 1 or (is_other_name and not addressed):
            whose = " and ".join(map(layout.describe, rows))
            return Match([], f"has the SID or address of {whose}. {_say_whose(identity)}")
        return Match(rows)

    def _canvas(self, identity: Identity, match: Match) -> Match:
        """A name that ends in a number, or a file's that starts with one, can be read two ways."""
        stem, _, number = identity.name.rpartition("_")
        if rows := [row for row in self.by_own_key.get(number, []) if self._is_named(row, stem)]:
            return Match(rows)
        file_id = identity.label.rpartition("_")[2]
        is_named = any(self._is_named(row, identity.name) for row in match.rows)
        if file_id != identity.lms_id and self.by_own_key.get(file_id) and not (is_named or stem):
            return Match([], f"may be user {identity.lms_id} or user {file_id}")
        return match

    def _moodle(self, identity: Identity, rows: list[Row]) -> Match:
        """A group's files bear the group's number, which may also be some participant's."""
        if not rows:
            return Match([], f"fits no participant and no group. {_say_whose(identity)}")
        name = self.layout.name(rows[0])
        # Under blind marking the name in the download is "Participant".
        known = _letters(name + rows[0][self.layout.keys[0]])
        # Older sites give each member a copy of the group's files, named "Group-Full Name".
        group = "" if self.layout.group is None else rows[0][self.layout.group]
        theirs = _words(identity.name.removeprefix(f"{group}-"))
        if long_words := [word for word in theirs if len(word) > 2 or not word.isascii()]:
            agrees = any(word in known for word in long_words)
        else:
            agrees = not theirs or any(word in _words(name) for word in theirs)
        agrees = agrees and not self._fits_another(rows[0], " ".join(theirs))
        if agrees or not name or not self.layout.is_legible(name):
            return Match(rows)
        problem = f"that number is {self.layout.describe(rows[0])}: is this a group's submission?"
        return Match([], f"{problem} If so, give a CSV of groups with --groups")

    def _brightspace(self, identity: Identity) -> Match:
        """The download's number is internal, and only some sites use it as OrgDefinedId."""
        numbered = self._with_id(identity)
        named = self.by_name.get(_words(identity.name), [])
        # Some sites put the username or OrgDefinedId beside the name.
        if len(parts := identity.name.split(" - ")) > 1 and not named:
            keyed = _agreed(*(self.by_any_key.get(_key(part), []) for part in parts))
            remedy = "export with both OrgDefinedId and Username, unless they have left"
            return Match(keyed, "" if keyed else f"no row has the id in {identity.name}: {remedy}")
        if len(self.layout.names) < 2 or identity.name == identity.student_id:
            if numbered and self.most_ids_fit:
                return Match(numbered)
            return Match([], "the gradebook has no names: export it with Last Name and First Name")
        if both := [row for row in numbered if row in named]:
            return Match(both)
        if numbered and self.most_ids_fit and self.ids_and_names_fit and not named:
            return Match(numbered)  # their name has changed
        if named and self.ids_and_names_fit:
            namesakes = " and ".join(map(self.layout.describe, named))
            return Match([], f"has the name of {namesakes}, but another id. {_say_whose(identity)}")
        if named:
            return Match(named, by_name=True)
        problem = f"no row has the name {identity.name}"
        if not identity.name.isascii() and not self.layout.has_legible_names:
            problem += "; a spreadsheet may have lost its letters, so export again"
        return Match([], f"{problem}. {_say_whose(identity)}")


def _agreed(*found: list[Row]) -> list[Row]:
    """The rows that are in every list that has any, or else the rows of all the lists."""
    rows = list(dict.fromkeys(row for each in found for row in each))
    return [row for row in rows if all(row in each for each in found if each)] or rows


def bare_id(text: str) -> str:
    """Brightspace starts ids with "#", and spreadsheets guard them as '007 or ="007"."""
    text = re.sub(r'^="(.*)"$|^[\'#]+', r"\1", text)
    # pandas saves 501 as 501.0 if its column has an empty cell, as Canvas's ID always has.
    return re.sub(r"^(\d+)[.,]00?$", r"\1", text)


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", bare_id(text)).casefold()


def _digits(key: str) -> str:
    """What is left of an id that a spreadsheet took for a number: of 1.2E+11, nothing."""
    return "e+" if re.search(r"\de\+\d", key) else re.sub(r"[., ]", "", key).lstrip("0")


def _words(name: str) -> tuple[str, ...]:
    """Return a name's words in a fixed order, since sites differ on which name comes first."""
    return tuple(sorted(filter(None, map(_letters, name.replace(",", " ").split()))))


def _sorted_letters(name: str) -> str:
    """Canvas's downloads run the parts of a name together, in an order that sites choose."""
    return "".join(sorted(_letters(name)))


def _letters(text: str) -> str:
    """Drop what file names lose: case, punctuation and, on some sites, accents."""
    return re.sub(r"[^\w?]|_", "", without_accents(text).casefold())
