"""The author's commands, from their arguments to their exit status."""

from collections import Counter
from pathlib import Path

from grader import api
from grader.authoring import catalogues, mutants, new, upgrade
from grader.errors import InputError
from grader.grading.exercise import Exercise, load
from grader.grading.package import BUILT_IN
from grader.i18n import Translator
from grader.reports.terminal import echo
from grader.text import one_line


def start(target: Path, is_copy: bool, folder: Path | None, renames: tuple[str, ...]) -> int:
    if not all("=" in pair for pair in renames):
        raise InputError("--rename takes OLD=NEW")
    if folder and not is_copy:
        raise InputError("--exercise names the exercise for --copy")
    names = {
        old.strip(): name.strip() for old, _, name in (pair.partition("=") for pair in renames)
    }
    new.copy(load((folder or BUILT_IN) if is_copy else new.STARTER), target, names)
    api.sandbox(lambda message: echo(message, err=True))
    solution = api.open_exercise(target).solution.path.name
    echo(f"Edit {target / 'solution' / solution} and {target / 'checks'}. Then run:")
    echo(f"  queens handout --exercise {target} --out handout")
    return 0


def bring_up_to_date(folder: Path) -> int:
    exercises = upgrade.exercises_in(folder)
    if not exercises:
        echo(f"{folder} keeps no exercise of its own, so there is nothing to upgrade.")
    for exercise in exercises:
        if changed := upgrade.upgrade(exercise):
            echo(f"Changed in {exercise}: {', '.join(changed)}")
            echo(f"The earlier files are in {exercise / upgrade.BACKUP}.")
        api.sandbox(lambda message: echo(message, err=True))
        api.open_exercise(exercise)
        echo(f"{exercise} is up to date, and its reference passes its checks.")
    return 0


def translate(exercise: Exercise, language: str) -> int:
    path = exercise.folder / "locale" / f"{language}.po"
    kit = Translator(language)
    left = catalogues.update(
        path, (t for t in catalogues.texts_of(exercise) if not kit.knows(t[0]))
    )
    echo(f"{path}: {left} texts to translate or, if marked fuzzy, to review.")
    return 0


def warn_of_missing_translations(exercise: Exercise, language: str) -> None:
    if missing := catalogues.untranslated(exercise, exercise.translator(language)):
        echo(
            f"Warning: {len(missing)} text(s) have no {language} translation, or one that is to be "
            f'reviewed, and stay as written, such as "{one_line(missing[0], 60)}". '
            f"Run `queens translate {language}` with this exercise.",
            err=True,
        )


def try_mutants(exercise: Exercise) -> int:
    judged = mutants.judged(exercise)
    survivors = [found for found in judged if found.verdict not in (mutants.CAUGHT, mutants.SAME)]
    for line, text, verdict in survivors:
        echo(f"line {line}: {text}\n    {verdict}")
    echo(f"{len(judged)} mutants")
    for verdict, times in Counter(found.verdict for found in judged).most_common():
        echo(f"{times:5} {verdict}")
    return int(any(found.verdict != mutants.UNSETTLED for found in survivors))
