"""The kit installed in new environments outside the checkout, and the workflows that do so."""

import os
import re
import shutil
import sys

import pytest
import yaml

from grader import api
from tests.kit import ONLY_DRAWING, REFERENCE, ROOT, posix_only, run, students, tool, write

GIT = ("git", "-c", "user.name=Ana Ejemplo", "-c", "user.email=ana@example.org")
WORKFLOWS = (".github/workflows/ci.yml", "ci/github.yml", "assignment/.github/workflows/tests.yml")


def must(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def copy_of_the_kit(folder):
    for name in ("grader", "solution"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def committed(folder):
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "First"]):
        must(*GIT, *step, cwd=folder)
    return folder.as_uri()


def new_environment(folder):
    must(sys.executable, "-m", "venv", folder)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    return programs, {"PATH": path, "QUEENS_CACHE": api.sandbox().parent}


@pytest.mark.installs
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_kit_works_from_any_folder_in_every_language(tmp_path, source):
    kit = copy_of_the_kit(tmp_path / "kit")
    if source == "wheel":
        must(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", kit)  # From the sdist.
        (package,) = (tmp_path / "dist").glob("*.whl")
    else:
        package = f"git+{committed(kit)}"
    programs, variables = new_environment(tmp_path / "venv")
    must(programs / "python", "-m", "pip", "install", package)
    kit.rename(tmp_path / "gone")
    work = write(tmp_path / "work", {"class/ana.py": REFERENCE, "class/beto.py": ONLY_DRAWING})

    def queens(*arguments):
        return run(programs / "queens", *arguments, cwd=work, **variables)

    for language, word in [("en", "queen"), ("es", "reina"), ("pt", "rainha")]:
        assert queens("grade", "class", "--out", language, "--lang", language).returncode == 0
        assert [s["score"] for s in students(work / language).values()] == [100, 10]
        assert queens("check", "class/ana.py", "--lang", language).returncode == 0
        assert queens("handout", "--out", f"h-{language}", "--lang", language).returncode == 0
        assert word in (work / f"h-{language}" / "README.md").read_text("utf-8")
        assert word in queens("trace", 4, "--lang", language).stdout
    assert queens("new", "sums").returncode == 0
    right = (work / "sums/solution/subsets.py").read_text("utf-8")
    write(work / "sums-class", {"ana.py": right, "beto.py": "def subsets(numbers, target): pass"})
    assert queens("grade", "sums-class", "--exercise", "sums", "--out", "sums-out").returncode == 0
    assert [s["score"] / s["max_score"] for s in students(work / "sums-out").values()] == [1, 0]
    assert queens("handout", "--exercise", "sums", "--out", "h-sums").returncode == 0
    assert queens("gradescope", "--out", "a.zip").returncode == 0
    assert queens("vpl", "--out", "activity").returncode == 0
    refused = queens("nbgrader", "course")
    assert refused.returncode == 2 and 'pip install ".[nbgrader]"' in refused.stderr


def test_actionlint_accepts_every_workflow():
    assert must(tool("actionlint"), *WORKFLOWS, cwd=ROOT).stdout == ""


@pytest.mark.parametrize("workflow", WORKFLOWS)
def test_no_action_runs_on_node_20(workflow):
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "cache": 5, "upload-artifact": 6}
    for action in re.findall(r"uses: (\S+)", (ROOT / workflow).read_text("utf-8")):
        name, version = action.removeprefix("actions/").split("@v")
        assert int(version) >= first_on_node_24[name], action


def run_github_steps(path, cwd, variables):
    workflow = yaml.safe_load(path.read_bytes())
    (job,) = workflow["jobs"].values()
    for step in filter(lambda step: "run" in step, job["steps"]):
        # An unset secret is an empty string.
        own = {k: "" if "secrets." in v else v for k, v in step.get("env", {}).items()}
        done = run(
            "bash", "-e", "-c", step["run"], cwd=cwd, **workflow.get("env", {}), **own, **variables
        )
        if done.returncode:
            break
    return done


@posix_only
@pytest.mark.installs
def test_the_students_workflow_fails_on_the_skeleton_and_passes_on_a_solution(tmp_path):
    repository = shutil.copytree(ROOT / "assignment", tmp_path / "repository")
    _programs, variables = new_environment(tmp_path / "venv")
    workflow = repository / ".github" / "workflows" / "tests.yml"
    assert "6 not written yet" in run_github_steps(workflow, repository, variables).stdout
    write(repository, {"reinas.py": REFERENCE})
    assert "6 passed" in run_github_steps(workflow, repository, variables).stdout


@posix_only
@pytest.mark.installs
def test_the_instructors_workflows_grade_a_folder_and_a_list_of_repositories(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    write(tmp_path, {"secret.py": REFERENCE})
    ana = write(
        tmp_path / "ana", {"reinas.py": ONLY_DRAWING, "conftest.py": trap, "sitecustomize.py": trap}
    )
    (tmp_path / "beto").mkdir()
    (tmp_path / "beto" / "reinas.py").symlink_to(tmp_path / "secret.py")
    listed = f"# id url\r\nana {committed(ana)}\r\nbeto {committed(tmp_path / 'beto')}\r\ncarla {tmp_path}/gone"
    private = tmp_path / "private"
    copy_of_the_kit(private / "kit")
    write(private, {"submissions/davi.py": REFERENCE, "course.toml": "scale = 10"})
    _programs, variables = new_environment(tmp_path / "venv")

    def scores(done):
        assert done.returncode == 0, done.stderr
        found = {student: s["score"] for student, s in students(private / "grades").items()}
        for made in ("grades", "cloned"):
            shutil.rmtree(private / made, ignore_errors=True)
        return found

    github = ROOT / "ci" / "github.yml"
    assert scores(run_github_steps(github, private, variables)) == {"davi": 10}
    write(private, {"repositories.txt": listed})
    cloned = {"ana": 1, "beto": None, "carla": None}
    assert scores(run_github_steps(github, private, variables)) == cloned
    gitlab = yaml.safe_load((ROOT / "ci" / "gitlab.yml").read_bytes())
    script = "\n".join(gitlab["grade"]["script"])
    assert (
        scores(
            run(
                "bash",
                "-eo",
                "pipefail",
                "-c",
                script,
                cwd=private,
                **gitlab["variables"] | variables,
            )
        )
        == cloned
    )
    assert not (tmp_path / "ran").exists()
