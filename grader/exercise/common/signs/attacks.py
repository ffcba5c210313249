"""Signs of a mistake about which squares a queen attacks."""

from grader.checking import Reply, _, sign

from ...probes import NO_CONFLICT
from .. import reading
from ..evidence import QueensEvidence
from ..sizes import size_of

TASKS = ("disponibles", "hayConflicto")


@sign(
    "inverted",
    TASKS,
    _("The answer is the wrong way round"),
    _("You find the attacks well. Read again which of the two answers the function must give."),
)
def inverted(seen: QueensEvidence) -> bool:
    def opposite(reply: Reply) -> bool:
        if seen.task == "hayConflicto":
            return bool(reply.value == (not reply.case.value))
        whole = set(range(size_of(reply.case)))
        offered = reading.columns(reply.value)
        return offered is not None and whole - set(offered) == set(reply.case.value)

    return seen.has_no_slip() and all(r.finished and opposite(r) for r in seen.replies)


@sign(
    "remove-absent",
    ["disponibles"],
    _("It removes a column that is not there"),
    _("In Python, removing what a list does not hold is an error. In Java it is not."),
)
def remove_absent(seen: QueensEvidence) -> bool:
    from_a_set = seen.crashes("KeyError", r"^-?\d+$") and seen.has_code(r"\.remove\(")
    return bool(seen.crashes("ValueError", r"remove\(x\)") or from_a_set)


@sign(
    "unordered",
    ["disponibles"],
    _("The columns are not a list in ascending order"),
    _("The result must be a list, from the smallest column up. A `set` has no order."),
)
def unordered(seen: QueensEvidence) -> bool:
    return seen.only_failed("ascending") and all(r.value is not None for r in seen.replies)


@sign(
    "top-attacks-itself",
    ["hayConflicto"],
    _("Every stack is said to have a conflict"),
    _("Even a queen alone, whom nobody can attack. Could she be compared with herself?"),
)
def top_attacks_itself(seen: QueensEvidence) -> bool:
    if not all(reply.finished and reply.value == 1 for reply in seen.replies):
        return False
    measured = seen.student.measure(NO_CONFLICT)
    return measured is not None and measured.steps > 2  # More than a `return True`.
