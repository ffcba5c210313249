"""Rules of form that hold for every task: the signature, the argument and the second call."""

from grader.checking import Cases, Failure, Hidden, Reply, Student, _, returned_but, unfinished

from .answers import RULES, is_right, listed, mislisted

SIGNATURE = _("the skeleton's name and defaults, and no `input()`")
ARGUMENT = _("the argument is left as it was")
SECOND_CALL = _("a second call")


def fits_the_skeleton(student: Student, cases: Cases) -> None:
    def never_waits(reply: Reply) -> None:
        if reply.asked:
            raise Failure(_("`{call}` waits for `input()`.", call=str(reply.case)), reply)

    task = student.task
    if student.is_misnamed:
        raise student.misnamed()
    assert student.requires <= task.required, _(
        "`{task}` lacks the default values that the skeleton gives.", task=task.name
    )
    student.should(cases, never_waits)


def leaves_its_argument(reply: Reply) -> None:
    if reply.changed:
        what = _(
            "After `{call}`, the list that it was given had become `{after}`.",
            call=str(reply.case),
            after=reply.show(reply.changed[0]),
        )
        raise Failure(what, reply)


def works_again(student: Student, cases: Cases) -> None:
    """Calls that are right alone are right one after another, too."""
    alone = {reply.case: reply for reply in student.replies(cases)}
    sequence = tuple(case for case in cases * 2 if case in alone and is_right(alone[case]))
    printed = 0
    for index, reply in enumerate(student.in_one_module(sequence) if sequence else []):
        try:
            _keeps_its_rule(reply)
            printed = _keeps_its_form(reply, alone[reply.case], printed)
        except Failure as failure:
            raise failure.after(sequence[:index]) from None


def works_in_a_row(student: Student, cases: Cases) -> None:
    """The same, for a helper's many calls."""
    for earlier, reply in student.order_dependent(cases):
        if not is_right(reply) and is_right(student.ask(reply.case)):
            try:
                _keeps_its_rule(reply)
            except Failure as failure:
                raise failure.after(earlier) from None


def _keeps_its_rule(reply: Reply) -> None:
    if not reply.finished:
        raise unfinished(reply)
    try:
        RULES[reply.case.task](reply)
    except Hidden:  # At home, the rule may lack what it needs to say why this is wrong.
        raise returned_but(reply, _("that is not the right answer")) from None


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
