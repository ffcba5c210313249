"""An exercise: a folder with a reference and checks, and whatever else it chooses to have."""

import ast
import difflib
import threading
from collections import Counter
from contextlib import ExitStack, suppress
from functools import cache, cached_property
from pathlib import Path
from shlex import quote
from typing import Any

from grader.errors import InputError
from grader.grading import inputs
from grader.grading.checks import BrokenCheck, Checks
from grader.grading.outdated import is_outdated
from grader.grading.package import forget_modules, part_of
from grader.grading.reference import Reference, reference_of
from grader.grading.rehearsing import rehearse
from grader.grading.remembered import recall
from grader.grading.solution import LEFT_OUT
from grader.grading.task_list import any_task, bare_task, possible_tasks, task_of, tasks_for
from grader.i18n import Message, Translator
from grader.judge.allowance import OverLimit
from grader.judge.attempts import Judge
from grader.judge.failures import Failure
from grader.judge.feedback import Picture
from grader.judge.live.turns import Rehearsal
from grader.judge.mistakes import UNCALLABLE, UNIVERSAL, Evidence, Mistake
from grader.judge.player import RunDrawing
from grader.judge.rubric import Rubric
from grader.judge.student import Student
from grader.judge.task_run import TaskRun
from grader.judge.tasks import Check, Task

ONE_AT_A_TIME = threading.RLock()  # pytest's session is not made for threads.

# Only these are copied or packed: a class or its grades may be kept in the folder too.
_FOLDERS = ("checks", "mistakes", "locale", "templates", "handout", "data")


class Exercise(Rubric):
    """An exercise's folder, opened. `soundness.sound` makes sure that it can grade rightly."""

    def __init__(self, folder: Path, reference: Reference) -> None:
        self.folder = folder
        self.reference = self.expected = reference
        self.solution = reference.solution
        self.stem = self.solution.path.stem  # The name of the file to hand in.
        self.settings = reference.settings
        self.title = Message(self.settings.title or self.stem)
        scripts = sorted(folder.glob("handout/[!_.]*.py*"))
        self.tools = reference.tools = ("support", *(s.name.partition(".")[0] for s in scripts))
        self.templates = folder / "templates"
        with inputs.recorded(folder) as read:
            self.checks = Checks(folder, reference.student_module)
        self.data_files = inputs.digests(folder, read)  # Trying the checks may add to them.
        self.is_sound = False  # Once it is, its checks are those that the reference passed.
        self.remembered = recall(folder, self.code_fingerprint)
        self.rehearsals: dict[int, Rehearsal] = {}
        self._fitting: dict[tuple[str, tuple[str, ...]], bool] = {}  # By a task and its stand-ins.
        if self.remembered:
            self.rehearsals = self.remembered.rehearsals
            self.data_files |= self.remembered.data_files
            reference.learn(self.remembered.answers)
        else:
            self.checks.require_no_slips()
            self._rehearse()
        self.settle_tasks(self.checks_with_tasks())

    def _rehearse(self) -> None:
        """The tests with no `@task` go first, since they tell what the tasks are."""
        reference, checks = self.reference, self.checks
        with inputs.recorded(self.folder) as read:
            if unmarked := [check for check in checks.all if not check.is_marked]:
                names = possible_tasks(self.solution)
                reference.settle({n: bare_task(n, self.solution, self.settings) for n in names})
                self.rehearsals |= rehearse(checks, unmarked, reference)
            self.settle_tasks(self.checks_with_tasks())
            self.rehearsals |= rehearse(checks, [c for c in checks.all if c.is_marked], reference)
        passed = (name for rehearsal in self.rehearsals.values() for name in rehearsal.data_files)
        self.data_files |= inputs.digests(self.folder, {*read, *passed})

    def checks_with_tasks(self) -> list[Check]:
        """A test with no `@task` that passes without using any is nobody's, and is left out."""
        found = []
        for check in self.checks.all:
            if not check.is_marked:
                rehearsal = self.rehearsals[check.item]
                is_harmless = rehearsal.is_passed or rehearsal.is_skipped
                fallback = "" if is_harmless else any_task(self.solution)
                check = check._replace(task=task_of(rehearsal, self.solution) or fallback)
            found += [check] if check.task or check.is_marked else []
        return found

    def settle_tasks(self, checks: list[Check]) -> None:
        """Make these the checks that count, and so settle the tasks and their points."""
        self._require_known(
            [*(c.task for c in checks), *self.settings.points, *self.settings.aliases]
        )
        if twice := [c for c, n in Counter((c.task, c.name) for c in checks).items() if n > 1]:
            raise InputError(f"two checks of {twice[0][0]} are called test_{twice[0][1]}")
        by_task = {t: [c for c in checks if c.task == t] for t in possible_tasks(self.solution)}
        self.by_task = {t: found for t, found in by_task.items() if sum(c.points for c in found)}
        if not self.by_task:
            raise InputError(
                f"{self.folder / 'checks'} has no check with points in a test_*.py or *_test.py "
                f"file. A check uses `student`, or imports {self.stem}"
            )
        tasks = tasks_for(self.by_task, self.rehearsals, self.solution, self.settings)
        used = set[str]().union(*(rehearsal.names for rehearsal in self.rehearsals.values()))
        others = [name for name in self.solution.definitions if name not in tasks]
        also_used = (name for name in others if name in used or self.solution.is_given(name))
        self.reference.settle(tasks, tuple(also_used))

    def files(self) -> dict[str, bytes]:
        """All that a copy of it needs, by path. That includes any file in it that a check reads."""
        read = {
            name: self.folder / name for name in self.data_files if not Path(name).is_absolute()
        }
        data = {name: path.read_bytes() for name, path in read.items() if path.is_file()}
        return data | self._code_files()

    def _code_files(self) -> dict[str, bytes]:
        paths = (path.relative_to(self.folder) for path in sorted(self.folder.rglob("*")))
        found = {
            path.as_posix(): (self.folder / path).read_bytes()
            for path in paths
            if (self.folder / path).is_file()
            and (
                path.parts[0] in (*_FOLDERS, self.settings.public_package)
                or path.match("*.py")
                and len(path.parts) == 1
                or path.name == "exercise.toml"
            )
            and not any(part.startswith((".", "__pycache__")) for part in path.parts)
        }
        return found | {f"solution/{self.solution.path.name}": self.solution.path.read_bytes()}

    @cached_property
    def code_fingerprint(self) -> str:
        """It changes with the exercise's code, the kit, the sandbox and the installed packages."""
        names = [(check.task, check.name) for check in self.checks.all]
        code = self._code_files()
        return inputs.fingerprint(inputs.installation(), code, names)

    @property
    def fingerprint(self) -> str:
        """It changes with anything that a program's result depends on, but for the program."""
        counted = [check.item for checks in self.by_task.values() for check in checks]
        # Whether an import was seen depends on what the process had imported before.
        code = self._code_files()
        data = {name: digest for name, digest in self.data_files.items() if name not in code}
        return inputs.fingerprint(self.code_fingerprint, data, counted)

    def translator(self, language: str) -> Translator:
        return Translator(language, self.folder / "locale")

    def part(self, module: str, name: str, default: Any = None) -> Any:
        """Something that one of the exercise's optional modules offers."""
        return getattr(part_of(self.folder, module), name, default)

    @cached_property
    def given_code(self) -> str:
        """The handout has it as the reference does, so it is no student's own code."""
        solution = self.solution
        if solution.regions:
            return "\n".join(line for line in solution.without_the_regions() if line != LEFT_OUT)
        classes = (node for node in solution.tree.body if isinstance(node, ast.ClassDef))
        given = (node for node in classes if node.name not in self.tasks)
        return "\n".join(ast.get_source_segment(solution.source, node) or "" for node in given)

    @cached_property
    def own_mistakes(self) -> list[Mistake]:
        defined = self.part("mistakes", "__dict__", {}).values()
        return list(
            self.part("mistakes", "MISTAKES", [m for m in defined if isinstance(m, Mistake)])
        )

    def mistake_title(self, id_: str) -> Message:
        known = [*UNCALLABLE, *UNIVERSAL, *self.own_mistakes]
        return next(found.title for found in known if found.id == id_)

    @cached_property
    def evidence_class(self) -> type[Evidence]:
        found: type[Evidence] = self.part("mistakes", "Evidence", Evidence)
        return found

    def evidence(self, run: TaskRun, failures: dict[str, Failure]) -> Evidence:
        return self.evidence_class(run, failures)

    def run_check(self, check: Check, run: TaskRun) -> Failure | None:
        return self.checks.run(check, run, self.rehearsals[check.item], may_skip=not self.is_sound)

    def stand_ins_fit(self, task: Task, stand_ins: tuple[str, ...]) -> bool:
        if (key := (task.name, stand_ins)) not in self._fitting:
            self._fitting[key] = False
            with suppress(OverLimit, BrokenCheck), ExitStack() as sessions:
                judge = Judge(self, self.reference.source([self.solution.source]), sessions)
                self._fitting[key] = judge.passes_with(task, stand_ins)
        return self._fitting[key]

    @cached_property
    def run_drawing(self) -> RunDrawing | None:
        drawing: RunDrawing | None = self.part("pictures", "RUN_DRAWING")
        return drawing

    def illustrate(self, student: Student, failure: Failure) -> Picture | None:
        illustrate = self.part("pictures", "illustrate")
        return illustrate(student, failure) if illustrate else None

    def _require_known(self, names: list[str]) -> None:
        file, possible = self.solution.path.name, possible_tasks(self.solution)
        for name in names:
            if name not in possible:
                near = difflib.get_close_matches(str(name), possible, 1)
                raise InputError(
                    f"the exercise names the task {name}, but {file} has no such function, class "
                    f"or constant{f'. Is it {near[0]}?' if near else ''}"
                )
            if self.solution.is_given(name):
                raise InputError(
                    f"the exercise names the task {name}, but students are given all of it. Put "
                    f"what they write between ### BEGIN SOLUTION and ### END SOLUTION, in {file}"
                )


def load(folder: Path) -> Exercise:
    folder = folder.resolve()
    if not (folder / "checks").is_dir():
        raise InputError(f"{folder} is not an exercise: it has no folder called checks")
    with ONE_AT_A_TIME:
        exercise = _loaded(folder, reference_of(folder))
        if inputs.digests(folder, exercise.data_files) == exercise.data_files:
            return exercise
        forget_modules(folder)  # They may hold what they read from the files that have changed.
        _loaded.cache_clear()
        return _loaded(folder, reference_of(folder))


@cache
def _loaded(folder: Path, reference: Reference) -> Exercise:
    if is_outdated(folder):
        raise InputError(
            f"{folder} was written for an earlier release. Run: queens upgrade {quote(str(folder))}"
        )
    return Exercise(folder, reference)
