"""Two rules of form that hold for several tasks: the argument and the second call."""

from grader.exercise.answers import RULES, is_right, listed, mislisted
from grader.grading.cases import Failure, Reply, unfinished
from grader.grading.student import Cases, Student, spoiled
from grader.i18n import _


def leaves_its_argument(reply: Reply) -> None:
    if reply.changed_to is not None:
        what = _(
            "After `{call}`, the list that it was given had become `{after}`.",
            call=str(reply.case),
            after=reply.show(reply.changed_to),
        )
        raise Failure(what, reply)


def works_again(student: Student, cases: Cases) -> None:
    """Calls that are right alone are right one after another, too."""
    first = {reply.case: reply for reply in student.replies(cases)}
    sequence = tuple(case for case in cases * 2 if case in first and is_right(first[case]))
    printed = 0
    for index, reply in enumerate(student.in_one_module(sequence) if sequence else []):
        try:
            if not reply.finished:
                raise unfinished(reply)
            RULES[student.task.name](reply)
            printed = _keeps_its_form(reply, first[reply.case], printed)
        except Failure as failure:
            raise spoiled(failure, sequence[:index]) from None
    if student.spoiled:
        raise student.spoiled


def _keeps_its_form(reply: Reply, alone: Reply, printed: int) -> int:
    """resolver's count may restart, or go on from `printed`. Return where it stands now."""
    if reply.case.task != "resolver":
        return printed
    draws, drew = (any(entry.board for entry in listed(r).entries) for r in (reply, alone))
    if draws and not drew:
        raise mislisted(reply, _("draws boards although `pintar` is `False`"))
    numbers, before = ([entry.number for entry in listed(r).entries] for r in (reply, alone))
    from_one = list(range(1, len(numbers) + 1))
    if before == from_one and numbers not in (from_one, [printed + k for k in from_one]):
        raise mislisted(reply, _("neither starts its count again nor goes on from the last call"))
    return (numbers[-1] or 0) if numbers else printed
