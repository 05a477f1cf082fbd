"""Find the analysis cells that cannot run. They are read-only, so no student could mend one.

Running them all would be slow, so this only reads the names that they use.
"""

import ast
import builtins
import re
import symtable
from collections.abc import Iterator

from evalcourse.staff.assignment.source import Assignment
from evalcourse.staff.definitions import definitions

DECORATORS = {"analysis", "evalcourse.analysis"}


def broken_analyses(assignment: Assignment) -> Iterator[str]:
    known = set(assignment.exercises)
    for function in _analyses(assignment):
        which, code = f"the analysis {function.name} in {assignment.name}", ast.unparse(function)
        for name in (each.arg for each in function.args.args if each.arg not in known):
            yield f"{which} asks for {name}, which no exercise or earlier analysis gives."
        body = symtable.symtable(code, "", "exec").get_children()[-1]
        for name in sorted(_from_outside(body) - vars(builtins).keys()):
            yield f"{which} uses {name}, but sees no other cell. Import or define it inside."
        known.update(re.findall(r"\w+", code))  # the keys that it returns are among these


def _analyses(assignment: Assignment) -> Iterator[ast.FunctionDef]:
    for cell in (cell for cell in assignment.released.cells if cell.cell_type == "code"):
        for each in definitions(cell.source):
            if isinstance(each, ast.FunctionDef):
                yield from (each for d in each.decorator_list if ast.unparse(d) in DECORATORS)


def _from_outside(scope: symtable.SymbolTable) -> set[str]:
    own = {each.get_name() for each in scope.get_symbols() if each.is_global()}
    return own.union(*map(_from_outside, scope.get_children()))
