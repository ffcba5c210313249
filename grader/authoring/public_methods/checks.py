"""One rule for each kind of method."""

from grader.checking import About, Cases, Failure, PublicCalls, Student, _, digest, public_check

from ..public import METHODS  # type: ignore[import-untyped]  # It is the exercise's.


def _recursive(student: Student, calls: Cases) -> None:
    runs = list(filter(None, map(student.measure, calls)))
    recurses = any(run.longest_recursion > min(run.steps / 3, 200) for run in runs)
    assert recurses or not runs, _("The search in {task} is not recursive.", task=student.task.name)


def _loop(student: Student, calls: Cases) -> None:
    for run in filter(None, map(student.measure, calls)):
        assert 3 * run.longest_recursion <= run.steps, _(
            "{task} searches by recursion, and a loop is asked for.", task=student.task.name
        )


def _stops_early(student: Student, calls: Cases) -> None:
    smaller, larger = map(student.measure, calls)
    is_nearer = calls[1].work <= calls[0].work  # Under other rules, it may no longer be.
    if is_nearer and smaller and larger and larger.steps > 2 * smaller.steps + 100:
        what = _("{call} does far more work than the first solution needs.", call=str(calls[1]))
        hint = _("Give up a choice as soon as it fails, and stop as soon as you have a solution.")
        raise Failure(what, hint=hint)


def _order(student: Student, calls: Cases) -> None:
    for reply in student.replies(calls):
        call, mine = str(reply.case), list(map(digest, student.watched(reply).spied or ()))
        assert mine, _(
            "{call} never asks {helper}, so its order cannot be seen.",
            call=call,
            helper=reply.case.spied,
        )
        for number, wanted in enumerate(reply.case.spied_digests, 1):
            assert mine[number - 1 : number] == [wanted], _(
                "{call} leaves the order asked for at attempt {number}.", call=call, number=number
            )


_RULES = {"recursive": _recursive, "loop": _loop, "stops early": _stops_early, "order": _order}


@public_check({calls[0].task for _kind, calls in METHODS}, About.METHOD)
def method(student: Student, _calls: PublicCalls) -> None:
    for kind, calls in METHODS:
        if calls[0].task == student.task.name:
            _RULES[kind](student, calls)
