"""The public checks that every exercise has: each reply must be the recorded one."""

from collections.abc import Iterator

from grader.handout.home.recording import Recording
from grader.i18n import Message, _
from grader.judge.blame import wrong_answer, wrong_arguments
from grader.judge.cases import Case, Cases, Reply
from grader.judge.failures import Failure, unfinished
from grader.judge.feedback import Difference, Picture
from grader.judge.guest.repairs import is_close
from grader.judge.task_run import TaskRun


class Comparison:
    """One task's replies, beside the recording. Each method yields the failures it finds."""

    def __init__(self, run: TaskRun, recording: Recording) -> None:
        self._run = run
        self._recording = recording
        self._about = recording.data["tasks"][run.task.name]
        self._examples = recording.cases(self._about["examples"])
        self._more = recording.cases(self._about["more"])

    def everything(self) -> Iterator[Failure]:
        yield from self._single_calls(self._examples + self._more)
        yield from self._doctests()
        yield from self._second_calls()
        if self._run.is_misnamed:
            yield self._run.misnamed()

    def hidden_answers(self) -> Iterator[Failure]:
        """Only answers count here. A slip that spoils the examples would spoil these too."""
        if all(map(self._has_the_answer, self._run.mismatches(self._examples))):
            wrong = (r for r in self._run.mismatches(self._more) if not self._has_the_answer(r))
            yield from filter(None, map(self._failure, wrong))

    def _single_calls(self, cases: Cases) -> Iterator[Failure]:
        return filter(None, map(self._failure, self._run.mismatches(cases)))

    def _doctests(self) -> Iterator[Failure]:
        """Examples that are more than a plain call are run as the doctests that they are."""
        for reply in self._run.replies(self._recording.cases(self._about["doctests"])):
            if not reply.finished:
                yield unfinished(reply)
            elif reply.value:
                call, got, right = map(reply.quote, reply.value)
                what = _(
                    "`{call}` gives `{got}`, but it should give `{right}`.",
                    call=call,
                    got=got or None,
                    right=right,
                )
                yield Failure(what, reply)

    def _second_calls(self) -> Iterator[Failure]:
        """A second answer may be that of a first call, or go on as the reference's does."""
        for places, going_on in self._about["pairs"]:
            first, second = self._recording.cases(places)
            reply = self._run.in_one_module((first, second))[-1]
            if reply.case is second and self._recording.digest_of(reply) != going_on:
                yield from self._after((first,), reply)
        if self._run.task.is_helper and self._recording.leniency.isolates_calls:
            for earlier, reply in self._run.order_dependent(self._more):
                yield from self._after(earlier, reply)

    def _after(self, earlier: Cases, reply: Reply) -> Iterator[Failure]:
        if failure := self._failure(reply):
            yield failure.after(earlier)

    def _has_the_answer(self, reply: Reply) -> bool:
        right, answer_in = reply.case.right, self._recording.answer_in
        assert right is not None
        if right.crash:
            return reply.crash is not None and reply.crash.base == right.crash.base
        is_known = reply.finished and not reply.case.digest
        return is_known and is_close(answer_in(reply), answer_in(right))

    def _failure(self, reply: Reply) -> Failure | None:
        right = reply.case.right
        assert right is not None
        if not self._has_the_answer(reply):
            if reply.finished and "count" in self._recording.about[reply.case]:
                return self._misprinted(reply)
            failure = wrong_answer(
                reply, self._recording, right.crash.base if right.crash else None
            )
            failure.picture = lambda: self._picture(reply)
            return failure
        if reply.asked:
            return Failure(_("`{call}` waits for `input()`.", call=str(reply.case)), reply)
        return wrong_arguments(reply) if reply.changed != right.changed else None

    def _misprinted(self, reply: Reply) -> Failure:
        """Of hidden output, the recording has the number of lines, and perhaps a few of them."""
        about, call = self._recording.about[reply.case], str(reply.case)
        lines = self._recording.tidy_lines(reply.output)
        for number, wanted in about["some_lines"]:
            if number <= len(lines) and lines[number - 1] != wanted:
                failure = wrong_answer(reply, self._recording)
                failure.difference = Difference(number, reply.quote(lines[number - 1]), wanted)
                return failure
        what = _(
            "`{call}` prints the wrong number of lines: {count} instead of {right}.",
            call=call,
            count=len(lines),
            right=about["count"],
        )
        if len(lines) == about["count"]:
            what = _(
                "`{call}` prints the right number of lines, but some line is wrong.", call=call
            )
        return Failure(what, reply)

    def _picture(self, reply: Reply) -> Picture | None:
        """The first about an item that only one of the two answers has, or about the whole."""
        case: Case = reply.case
        for item, text, caption in self._recording.about[case].get("pictures", ()):
            are_lists = isinstance(reply.value, list) and isinstance(case.value, list)
            if item is None or (are_lists and (item in reply.value) != (item in case.value)):
                return Picture(text, Message(caption), "", {})
        return None
