"""Signs of the mistakes that any task can have."""

import re
from typing import Any

from grader.checking import Case, Reply, _, sign

from ...calls import EXAMPLE_BOARD
from .. import reading
from ..answers import is_right, right_solutions
from ..evidence import QueensEvidence
from ..reading import tidy_lines
from ..sizes import ALL_TASKS, is_edge, size_of
from ..stack_search import follows_the_slides

RETURNING = ("disponibles", "primeraSolucion", "hayConflicto", "resolverPila")
# The first arguments of the docstrings' examples: what a table of answers would hold.
_EXAMPLES = [[3, 5], [3, 5, 0, 4], [1], [], EXAMPLE_BOARD, 1, 2, 3, 4, 8]
_EXAMPLES += [[(1, 1), (2, 2)], [(1, 1), (2, 3)], [(1, 1)]]


@sign(
    "misnamed",
    ALL_TASKS,
    _("The name is spelt differently"),
    _("Other code can call the function only by the skeleton's exact name."),
)
def misnamed(seen: QueensEvidence) -> bool:
    return seen.only_failed("signature") and seen.student.is_misnamed


@sign(
    "waits-for-input",
    ALL_TASKS,
    _("It waits for a key"),
    _("Nobody is there to type when other code calls the function."),
)
def waits_for_input(seen: QueensEvidence) -> bool:
    return seen.only_failed("signature") and any(reply.asked for reply in seen.replies)


@sign(
    "changes-argument",
    ALL_TASKS,
    _("The caller's list is changed"),
    _("The list is not a copy: what you do to it, the caller sees."),
)
def changes_argument(seen: QueensEvidence) -> bool:
    return seen.only_failed("argument_unchanged")


@sign(
    "shared-state",
    ALL_TASKS,
    _("One call spoils the next"),
    _("Something outlives the call, such as a global variable or a list as a default value."),
)
def shared_state(seen: QueensEvidence) -> bool:
    return seen.only_failed("second_call")


def _words(text: str) -> list[str]:
    return re.findall(r"\d+|True|False", text[:10_000])


@sign(
    "not-returned",
    RETURNING,
    _("The result is not returned"),
    _("A function that ends without `return` gives back `None`. To print is not to return."),
)
def not_returned(seen: QueensEvidence) -> bool:
    def printed_instead(reply: Reply) -> bool:
        digits, said = ("".join(_words(t)) for t in (repr(reply.case.value), reply.output))
        return not isinstance(reply.value, list) and digits in said

    if not all(reply.finished for reply in seen.replies):
        return False
    if seen.only_failed("returns_a_boolean"):
        return all(reply.exact or reply.value is None for reply in seen.replies)
    if not seen.wrong or any(reply.value for reply in seen.replies if is_right(reply)):
        return False
    if all(printed_instead(reply) for reply in seen.wrong):
        return True
    returns_something = seen.has_code(r"return (?!None).*\s*$")
    if returns_something or any(reply.value is not None for reply in seen.replies):
        return False
    if seen.task == "resolverPila":
        return all(follows_the_slides(seen.student, r) for r in seen.wrong if r.case.spied)
    measured = seen.student.measure(seen.wrong[-1].case)
    # More than a `return None`. For a search, None everywhere has too many other causes.
    return seen.task != "primeraSolucion" and measured is not None and measured.steps > 1


def _as_text(value: Any) -> str:
    """A returned value, as it would look if each of its items had been printed."""
    if not isinstance(value, list):
        return value if isinstance(value, str) else ""
    return "\n".join(item if isinstance(item, str) else repr(item) for item in value)


@sign(
    "not-printed",
    ["resolver", "pintaTablero"],
    _("The result is returned, not printed"),
    _("The function gives a value back, and nothing appears. Its job is to print."),
)
def not_printed(seen: QueensEvidence) -> bool:
    def returned_instead(reply: Reply) -> bool:
        text, n = _as_text(reply.value), size_of(reply.case)
        if seen.task == "resolver":
            return reading.listing(text, n).solutions == right_solutions(reply)
        drawn = reading.drawing(text, n)
        return drawn is not None and list(drawn.columns) == reply.case.args[0]

    return bool(seen.wrong) and all(
        reply.finished and not reply.output.strip() and returned_instead(reply)
        for reply in seen.wrong
    )


@sign(
    "size-fixed",
    ALL_TASKS,
    _("It works only for 8 queens"),
    _("On 8 x 8 it is right. The size must come from the arguments, wherever it is used."),
)
def size_fixed(seen: QueensEvidence) -> bool:
    if seen.task == "hayConflicto":
        return min((size_of(r.case) for r in seen.wrong + seen.unjudged), default=0) > 8
    if any(size_of(reply.case) == 8 and len(reply.case.args) == 1 for reply in seen.unjudged):
        return False
    if seen.task == "pintaTablero":  # Rows of the wrong width still have their queens in place.
        boards = [r for r in seen.replies if size_of(r.case) > 1]
        drawn = [r.finished and tidy_lines(r.output) == tidy_lines(r.case.output) for r in boards]
        return (
            drawn == [size_of(r.case) == 8 for r in boards]
            and any(drawn)
            and seen.has_no_slip("symbols")
        )
    takes_n = seen.student.takes > 1
    wrong = {size_of(r.case) for r in seen.wrong if takes_n or len(r.case.args) == 1}
    wrong |= {size_of(r.case) for r in seen.unjudged if takes_n and not is_edge(r.case)}
    if seen.task in ("disponibles", "resolver", "primeraSolucion") and not takes_n:
        return not wrong and seen.has_no_slip()
    # Without n to tell it apart, `pintar` is no second mistake: the handout has neither.
    others = {size_of(r.case) for r in seen.replies if size_of(r.case) > 3} - {8}
    at_eight = [r for r in seen.wrong if size_of(r.case) == 8 and r.case.args[2:] == ()]
    tried_eight = any(size_of(reply.case) == 8 for reply in seen.replies)
    return tried_eight and not at_eight and others <= wrong and bool(wrong) and seen.has_no_slip()


def _takes_work(call: Case) -> bool:
    """A function that crashes in its loop is still right where the loop has nothing to do."""
    idle = call.task not in ("resolver", "primeraSolucion") and call.args[0] in ([], 1)
    return bool(call.value or call.output) and not idle


@sign(
    "hard-coded",
    ALL_TASKS,
    _("It knows only the examples"),
    _("The examples show the idea. The function has to work the answer out, for any call."),
)
def hard_coded(seen: QueensEvidence) -> bool:
    examples = [reply for reply in seen.replies if reply.case.args[0] in _EXAMPLES]
    unseen = [reply for reply in seen.unjudged if not is_edge(reply.case)]
    others = [reply for reply in seen.replies + unseen if reply.case.args[0] not in _EXAMPLES]
    behaviours = {(repr(r.value), r.output, r.crash and r.crash.kind) for r in others}
    known = [r for r in examples if is_right(r) and _takes_work(r.case)]
    is_a_table = (seen.wrong or unseen) and known and len(others) > len(behaviours) == 1
    if not is_a_table or any(reply.trap for reply in examples + others):
        return False
    if seen.task == "hayConflicto" and len({r.value == 1 for r in seen.replies}) == 1:
        return False
    measured = seen.student.measure(known[-1].case)
    return measured is not None and measured.nesting < 2 and not any(r.spied for r in others)
