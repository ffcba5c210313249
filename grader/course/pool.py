"""Spread a class over workers. One that dies is replaced, and its students are graded again."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection

from grader.feedback import Graded
from grader.judge.allowance import STUDENT_SECONDS
from grader.results import Submission

Job = Callable[[Submission], Graded]
OnFault = Callable[[Submission, str], Graded]

_SAFE_PATH = "PYTHONSAFEPATH"
_STDERR = 2  # sys.stderr may have been replaced by something that is no file.
_TRIES = 3
_EXECUTOR_WINDOW = 64
_WINDOWS_MAX_WORKERS = 61


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_executor(
    job: Job, submissions: Iterable[Submission], executor: Executor, on_fault: OnFault
) -> Generator[Graded, None, None]:
    """The caller owns the executor, and replacing its dead workers is the executor's business."""
    for submission, result in _as_completed(job, iter(submissions), executor, _EXECUTOR_WINDOW):
        yield result if isinstance(result, Graded) else on_fault(submission, repr(result))


def on_processes(
    job: Job, submissions: Iterable[Submission], jobs: int, on_fault: OnFault
) -> Generator[Graded, None, None]:
    waiting = iter(submissions)
    guarded = _Guarded(job)
    while True:
        lost: deque[Submission] = deque()
        with _pool(jobs) as pool:
            for submission, result in _as_completed(guarded, waiting, pool, 3 * jobs):
                if isinstance(result, Graded):
                    yield result
                else:
                    lost.append(submission)
        if not lost:
            return
        yield from _one_by_one(guarded, lost, on_fault)


def _one_by_one(job: Job, lost: deque[Submission], on_fault: OnFault) -> Iterator[Graded]:
    """A dead worker takes the whole pool's work with it. Alone, only the culprit can fail again."""
    tries = 1
    while lost:
        with _pool(1) as pool:
            try:
                while lost:
                    yield pool.submit(job, lost[0]).result()
                    lost.popleft()
                    tries = 1
            except Exception as error:
                tries += 1
                if tries == _TRIES:
                    yield on_fault(lost.popleft(), f"its worker died {tries} times ({error})")
                    tries = 1


def _as_completed(
    job: Job, waiting: Iterator[Submission], executor: Executor, window: int
) -> Iterator[tuple[Submission, Graded | BaseException]]:
    """Only a window of submissions is read at a time, so a class of any size fits in memory."""
    running: dict[Future[Graded], Submission] = {}
    broken = False
    try:
        while True:
            while not broken and len(running) < window and (submission := next(waiting, None)):
                try:
                    running[executor.submit(job, submission)] = submission
                except BrokenProcessPool as error:
                    broken = isinstance(executor, _OwnPool)
                    yield submission, error
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.exception() or future.result()
    finally:
        for future in running:
            future.cancel()


class _OwnPool(ProcessPoolExecutor):
    pass


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    # A forked worker starts with the exercise open, but only one thread on Linux forks safely.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    lifeline, held = context.Pipe(duplex=False)
    workers = min(jobs, _WINDOWS_MAX_WORKERS) if sys.platform == "win32" else jobs
    with _safe_path():
        pool = _OwnPool(workers, context, _start_worker, (lifeline, held))
        try:
            yield pool
        finally:
            held.close()  # Workers end when this closes, as it also does if this process is killed.
            pool.shutdown(cancel_futures=True)
            lifeline.close()


@contextmanager
def _safe_path() -> Iterator[None]:
    """A spawned worker starts as `python -c`, which would import a student's signal.py from here.

    multiprocessing takes no flags for it, so the environment is the only way to prevent that.
    """
    before = os.environ.get(_SAFE_PATH)
    os.environ[_SAFE_PATH] = before or "1"
    try:
        yield
    finally:
        if not before:
            os.environ.pop(_SAFE_PATH, None)


def _start_worker(lifeline: Connection, held: Connection) -> None:
    def end_with_parent() -> None:
        try:
            lifeline.recv_bytes()
        finally:
            os._exit(0)

    held.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to answer.
    threading.Thread(target=end_with_parent, daemon=True).start()


class _Guarded:
    """A job that ends its worker if it hangs, which the pool then treats as any other death."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def __call__(self, submission: Submission) -> Graded:
        faulthandler.dump_traceback_later(STUDENT_SECONDS, file=_STDERR, exit=True)
        try:
            return self.job(submission)
        finally:
            faulthandler.cancel_dump_traceback_later()
