"""How a check fails. Every way, a failed `assert` included, ends as one `Failure`."""

from collections.abc import Callable, Sequence
from enum import Enum
from itertools import zip_longest

from grader.i18n import Message, _
from grader.judge.cases import Cases, Reply
from grader.judge.feedback import Difference, Picture, Terminals
from grader.judge.runner import Trap

Sketch = Callable[[], Picture | None]  # Of thousands of failures, only one is ever drawn.


class Verdict(str, Enum):
    PASSED = "passed"
    WRONG = "wrong"
    CRASHED = "crashed"
    OVER_BUDGET = "over-budget"
    BLOCKED = "blocked"  # An earlier failure means that this check would only repeat the news.

    def __str__(self) -> str:
        return self.value


class Failure(BaseException):
    """A check is not passed: what happened, on which reply, and what to try.

    It is no `Exception`, so that `pytest.raises(Exception)` in a check does not take it.

        raise Failure(_("`{call}` is not sorted.", call=str(reply.case)), reply)
    """

    def __init__(
        self,
        what: Message,
        reply: Reply | None = None,
        *,
        verdict: Verdict = Verdict.WRONG,
        hint: Message | None = None,
        difference: Difference | None = None,
        picture: Sketch | None = None,
    ) -> None:
        self.what = what
        self.reply = reply
        self.verdict = verdict
        self.hint = hint
        self.difference = difference
        self.picture = picture
        self.earlier: Cases = ()  # What must be called first for it to go wrong.
        self.doubt: Message | None = None  # Why a person should look.
        self.allows_other_answers = False  # The check may accept more than the reference's.
        self.is_about_output = False  # Its value is right, and what it printed is not.
        self.has_the_right_error = False  # It raised as it should, and something else is wrong.
        self.is_vague = False  # No call was seen to be wrong.
        self.is_repeatable = True  # Running the reply's case shows it again.
        self.lines: tuple[int, ...] = ()  # Where the program broke a rule.
        self.terminals: Terminals | None = None
        self.needed: tuple[str, ...] = ()  # If it is blocked, the functions that did not pass.

    @property
    def size(self) -> tuple[int, ...]:
        return self.reply.case.size if self.reply else ()

    def after(self, earlier: Cases) -> "Failure":
        self.what = _("It is right as a first call, but not after others. {what}", what=self.what)
        self.earlier = earlier[-5:]
        return self


def blocked() -> Failure:
    return Failure(_("This is checked once the rest of the task works."), verdict=Verdict.BLOCKED)


def returned_but(reply: Reply, reason: Message, picture: Sketch | None = None) -> Failure:
    what = _(
        "`{call}` returned `{value}`, but {reason}.",
        call=str(reply.case),
        value=reply.show(reply.sent),
        reason=reason,
    )
    return Failure(what, reply, picture=picture)


def unfinished(reply: Reply) -> Failure:
    call = str(reply.case)
    if reply.trap is Trap.MEMORY:
        what = _("`{call}` used too much memory, or printed too much, and was stopped.", call=call)
    elif reply.trap is Trap.FUEL:
        what = _(
            "`{call}` was still running after far more steps than it needs, so it was stopped.",
            call=call,
        )
    elif reply.crash:
        what = _("`{call}` stopped with the error `{error}`.", call=call, error=reply.error())
    else:
        what = _("`{call}` made Python itself stop.", call=call)
    return Failure(what, reply, verdict=Verdict.OVER_BUDGET if reply.ran_away else Verdict.CRASHED)


def first_difference(reply: Reply, got: Sequence[str], wanted: Sequence[str]) -> Difference | None:
    for number, (mine, right) in enumerate(zip_longest(got, wanted), 1):
        if mine != right:
            return Difference(number, None if mine is None else reply.quote(mine), right)
    return None
