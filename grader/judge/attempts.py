"""Judge each task in the file's best variant, and with stand-ins in place of wrong helpers."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from itertools import combinations

from grader.judge.allowance import OverLimit
from grader.judge.caller import Caller
from grader.judge.cases import Hidden
from grader.judge.failures import Failure, Verdict
from grader.judge.guest.outline import CONSTANT, FUNCTION, SCRIPT_TASK
from grader.judge.guest.variants import NOTHING, Variant, has_the_same_functions
from grader.judge.rubric import Passed, Rubric, Skipped
from grader.judge.session import NeverLoads, Session
from grader.judge.source import Source
from grader.judge.task_run import TaskRun
from grader.judge.tasks import About, Check, Task


@dataclass(frozen=True)
class Attempt:
    """One task's checks, run in one variant with one set of stand-ins."""

    run: TaskRun
    checks: list[Check]  # Those that were not skipped.
    failures: dict[str, Failure]  # By the check's name.
    cut_short: bool = False  # Other variants were left untried.
    rival: "Attempt | None" = None  # The one that it beat, if the stand-ins did not clear the task.

    @property
    def share(self) -> float:
        earned = sum(check.points for check in self.checks if check.name not in self.failures)
        return earned / (sum(check.points for check in self.checks) or 1)

    def blocker_of(self, blocked: Failure) -> Check | None:
        """The failed check that a blocked one waits for.

        That is one which it named in `needs`. If it named none, it waits for right answers, and
        so for the check with the smallest wrong one.
        """
        failed = [
            (check, failure)
            for check in self.checks
            if (failure := self.failures.get(check.name)) and failure.verdict is not Verdict.BLOCKED
        ]
        failed.sort(key=lambda pair: (pair[0].about, pair[1].size))
        named = [check for check, _failure in failed if f"test_{check.name}" in blocked.needed]
        return next(iter(named or [check for check, _failure in failed]), None)

    @property
    def stand_ins(self) -> tuple[str, ...]:
        return self.run.session.stand_ins


class Judge:
    """Runs each task's checks on one program, and keeps the attempt that is fairest to it.

    A task that fails is tried in the program's other variants, and with stand-ins for the helpers
    that failed, so that a try-out costs nothing and a mistake is charged once.

        with ExitStack() as sessions:
            judge = Judge(rubric, rubric.expected.source([code]), sessions)
            judge.best_attempts(["mean"])["mean"].share  # From 0 to 1.
    """

    def __init__(self, rubric: Rubric, source: Source, sessions: ExitStack) -> None:
        self._rubric = rubric
        self._source = source
        self._sessions = sessions  # They stay open, since a diagnosis asks them more questions.
        self._never_load: set[Variant] = set()
        self._unaided: dict[str, Attempt] = {}
        self._printing_helpers: list[str] = []
        self._identities: dict[str, str] = {}  # The function that Python gives each rival name.
        is_a_script = all(task.kind == SCRIPT_TASK for task in rubric.tasks.values())
        self.own = self._session(NOTHING if is_a_script else source.outline.variants.essential)
        if source.outline.rivals and not is_a_script:
            whole = self._session(source.outline.variants.whole)
            self._identities = whole.set_up.identities
            if not self._is_faithful(self.own):
                self.own = whole

    def unaided(self, task: Task) -> Attempt:
        """The best attempt with no stand-in."""
        return self._best_variant(self.attempt(task, self._first_session(task)))

    def _first_session(self, task: Task, stand_ins: tuple[str, ...] = ()) -> Session:
        """A constant has the value that an import gives it, or each guess at it would count."""
        if task.kind == CONSTANT:
            with suppress(NeverLoads):
                return self._session(self._source.outline.as_imported, stand_ins)
        return self._session(self.own.variant, stand_ins) if stand_ins else self.own

    def _session(self, variant: Variant, stand_ins: tuple[str, ...] = ()) -> Session:
        return self._sessions.enter_context(closing(Session(self._source, variant, stand_ins)))

    def _is_faithful(self, session: Session, task: Task | None = None) -> bool:
        """Whether the functions that the task uses, or else all, are those of the whole file."""
        outline = self._source.outline
        function = outline.functions.get(task.name) if task else None
        replaced = {outline.names[helper] for helper in session.stand_ins}
        names = [
            name for name in (function.uses if function else outline.rivals) if name not in replaced
        ]
        return session.variant.as_main or has_the_same_functions(
            session.set_up.identities, self._identities, names
        )

    def best_attempts(self, names: list[str]) -> dict[str, Attempt]:
        # What a returning function prints must be known before its printing callers are judged.
        tasks = sorted((self._rubric.tasks[name] for name in names), key=lambda t: t.prints)
        for task in tasks:
            if task.is_helper:
                self._unaided[task.name] = self.unaided(task)
        best = {task.name: self._best(task) for task in tasks}
        return {name: best[name] for name in names}

    def _best(self, task: Task) -> Attempt:
        """The better of the attempts with stand-ins and without.

        Stand-ins are tried first, since a search over a wrong helper can be very long. They count
        only where they make a difference, so that the student is not told of them for nothing.
        """
        unaided = self._unaided.get(task.name)
        aided: Attempt | None = None
        for stand_ins in self._sets_of_stand_ins(task) if not unaided or unaided.failures else ():
            attempt = self._best_variant(self.attempt(task, self._first_session(task, stand_ins)))
            if aided is None or attempt.share > aided.share:
                aided = attempt
            if not aided.failures:
                break
        if aided and not aided.failures:
            # One failure without them is enough to show that they made the difference.
            unaided = unaided or self.attempt(task, self._first_session(task), until_failure=True)
            return aided if unaided.failures else unaided
        unaided = unaided or self.unaided(task)
        if aided is None or aided.share < unaided.share:
            return replace(unaided, rival=aided)
        # A borrowed class keeps its private parts to itself, which may be why the task failed.
        is_telling = (
            not aided.run.session.borrows
            and _evidence(aided) != _evidence(unaided)
            and self._rubric.stand_ins_fit(task, aided.stand_ins)
        )
        if aided.share > unaided.share or is_telling:
            return replace(aided, rival=unaided)
        return replace(unaided, rival=aided)

    def _sets_of_stand_ins(self, task: Task) -> Iterator[tuple[str, ...]]:
        """Each set of failed helpers that the task or its checks use, the largest first."""
        functions = self._source.outline.functions
        reached = functions[task.name].reaches if task.name in functions else ()
        used = task.other_tasks_used if task.name in functions else ()
        can_borrow = self._source.helpers is not None
        failed = [
            name
            for name in dict.fromkeys([*reached, *used])
            if name in self._unaided
            and (can_borrow or self._rubric.tasks[name].kind != CONSTANT)
            and self._unaided[name].failures
            # Two helpers that only call each other must not both live on the reference.
            and not (task.is_helper and name in functions and task.name in functions[name].reaches)
        ]
        for count in range(len(failed), 0, -1):
            yield from combinations(failed, count)

    def _best_variant(self, best: Attempt) -> Attempt:
        """Try the other variants until one passes. Later tasks then begin with that one."""
        if best.run.task.kind in (CONSTANT, SCRIPT_TASK):
            return best
        outline, tried = self._source.outline, best.run.session.variant
        for variant in outline.variants.without(outline.suspects[best.run.task.name]):
            if not best.failures or (best.run.function and best.run.obstacle()):
                break
            if variant == tried or variant in self._never_load:
                continue
            try:
                best = self._better(best, variant) or best
            except NeverLoads:
                self._never_load.add(variant)
            except OverLimit:
                return replace(best, cut_short=True)
        session = best.run.session
        is_plain = not (session.stand_ins or session.variant.live)
        if is_plain and not best.failures and self._is_faithful(session):
            self.own = session  # Its callers are likely to need the same set-up.
        return best

    def _better(self, best: Attempt, variant: Variant) -> Attempt | None:
        task, stand_ins = best.run.task, best.run.session.stand_ins
        with ExitStack() as unless_better:
            session = unless_better.enter_context(
                closing(Session(self._source, variant, stand_ins))
            )
            if not self._is_faithful(session, task):
                return None
            if not _may_differ(best, self.run_of(task, session)):
                return None
            attempt = self.attempt(task, session)
            if not _is_better(attempt, best):
                return None
            self._sessions.push(unless_better.pop_all())
            return attempt

    def passes_with(self, task: Task, stand_ins: tuple[str, ...]) -> bool:
        """Whether the task passes with those helpers replaced, be they right or wrong."""
        return not self.attempt(task, self._first_session(task, stand_ins), True).failures

    def fails_with(self, passed: Attempt, steps: Iterable[int]) -> bool:
        """Whether a task that passed no longer does when those steps run too."""
        session = passed.run.session
        variant = session.variant._replace(steps=tuple(sorted({*session.variant.steps, *steps})))
        with (
            suppress(NeverLoads, OverLimit),
            closing(Session(self._source, variant, session.stand_ins)) as fuller,
        ):
            return bool(self.attempt(passed.run.task, fuller, until_failure=True).failures)
        return False

    def run_of(self, task: Task, session: Session) -> TaskRun:
        """A new run of the task, in which nothing has been asked yet."""
        expected = self._rubric.expected
        helpers = (t for t in expected.tasks.values() if t.is_helper and t.kind == FUNCTION)
        others = [helper.name for helper in helpers if helper != task]
        muted = expected.leniency.muted(task, self._printing_helpers)
        options = expected.leniency.options._replace(wrapped=others, muted=muted)
        return TaskRun(task, Caller(session, expected, options), expected)

    def attempt(self, task: Task, session: Session, until_failure: bool = False) -> Attempt:
        """Run the task's checks, unless the same code has passed them for a classmate."""
        run, passes, allowance = (
            self.run_of(task, session),
            self._rubric.passes,
            self._source.allowance,
        )
        if passes and not run.obstacle() and (passed := passes.find(run)):
            allowance.charge(passed.fuel)
            run.exact_calls = dict.fromkeys(passed.exact_calls)
            attempt, prints = Attempt(run, passed.checks, {}), passed.prints
        else:
            used_before = allowance.used
            attempt = self._checked(run, until_failure)
            prints = not task.prints and any(reply.output for reply in run.seen.values())
            if passes and not attempt.failures:
                fuel = allowance.used - used_before
                passes.keep(run, Passed(attempt.checks, prints, fuel, tuple(run.exact_calls)))
        if prints:
            self._printing_helpers.append(task.name)
        return attempt

    def _checked(self, run: TaskRun, until_failure: bool) -> Attempt:
        obstacle, counted, failures = run.obstacle(), [], {}
        for check in self._rubric.by_task[run.task.name]:
            try:
                failure = obstacle or self._rubric.run_check(check, run)
            except Skipped:
                continue
            except Hidden:  # Only at home: it needs a failed helper, or an unrecorded case.
                failure = None
            counted.append(check)
            if failure:
                failures[check.name] = failure
                if until_failure:
                    break
        if failures and not (until_failure or run.session.borrows):
            # To explain it takes every reply.
            new = (case for case in run.first_calls if case not in run.seen)
            list(run.replies(tuple(filter(run.can_ask_alone, new))))
        return Attempt(run, counted, failures)


def _may_differ(attempt: Attempt, other: TaskRun) -> bool:
    """Whether a call that failed has another reply. That is far cheaper than judging again."""
    if other.obstacle():
        return False
    failures = [f for f in attempt.failures.values() if f.verdict is not Verdict.BLOCKED]
    replies = [f.reply for f in failures if f.reply and f.is_repeatable and not f.earlier]
    if attempt.run.session.borrows or not replies or len(replies) < len(failures):
        return True
    for reply in sorted(replies, key=lambda reply: reply.case.size):
        with suppress(Hidden):
            if other.ask(reply.case).behaviour() != reply.behaviour():
                return True
        if reply.ran_away:
            # The larger calls would not end either, and each would burn its whole budget.
            break
    return False


def _is_better(new: Attempt, old: Attempt) -> bool:
    if new.share == old.share:  # A wrong answer says more than a crash for want of set-up.
        return _lacks_a_name(old) and not _lacks_a_name(new)
    # One slip of form for another is chance, as when a demo's count hides a padded number.
    fixed = [c for c in old.checks if c.name in old.failures and c.name not in new.failures]
    is_trade = (
        all(c.about is About.FORM for c in fixed) and new.failures.keys() - old.failures.keys()
    )
    return new.share > old.share and not is_trade


def _lacks_a_name(attempt: Attempt) -> bool:
    unset = ("NameError", "AttributeError")
    return any(r.crash and r.crash.kind in unset for r in attempt.run.seen.values())


def _evidence(attempt: Attempt) -> list[object]:
    """Where this is the same, the stand-ins made no difference."""
    replies = {name: failure.reply for name, failure in attempt.failures.items()}
    return [(name, r and (r.case, r.sent, r.output, r.crash)) for name, r in replies.items()]
