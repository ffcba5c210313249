import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader import api
from tests.kit import ONLY_DRAWING, posix_only, queens, write


def check(folder, cache):
    write(folder, {"a.py": ONLY_DRAWING})
    return queens("check", folder / "a.py", "--min-score", 10, QUEENS_CACHE=cache)


def copied_cache(folder):
    folder.mkdir(mode=0o700)
    for path in (api.sandbox(), api.sandbox().with_suffix(".crc")):
        shutil.copy(path, folder)
    return folder


@pytest.mark.installs
def test_two_runs_that_find_a_damaged_cache_build_it_once_and_both_grade(tmp_path):
    cache = copied_cache(tmp_path / "cache")
    with (cache / api.sandbox().name).open("r+b") as file:
        file.seek(1_000_000)
        file.write(b"damage")
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(check, [tmp_path / "1", tmp_path / "2"], [cache] * 2))
    assert [done.returncode for done in runs] == [0, 0]
    assert sum("Building the sandbox" in done.stderr for done in runs) == 1


@pytest.mark.slow
@posix_only
def test_a_whole_cache_is_used_without_writing_to_it(tmp_path):
    cache = copied_cache(tmp_path / "cache")
    cache.chmod(0o500)
    assert check(tmp_path, cache).returncode == 0
    # Only root can write there, and then only the reference's answers.
    assert len([path for path in cache.iterdir() if path.suffix != ".answers"]) == 2


def test_a_cache_that_cannot_be_made_is_our_failure_in_one_line(tmp_path):
    write(tmp_path, {"file": ""})
    done = check(tmp_path, tmp_path / "file" / "cache")
    assert done.returncode == 3 and "Set QUEENS_CACHE" in done.stderr
    assert done.stderr.count("\n") == 1


@posix_only
def test_a_cache_that_others_can_write_to_is_refused(tmp_path):
    cache = copied_cache(tmp_path / "cache")
    cache.chmod(0o777)
    done = check(tmp_path, cache)
    assert done.returncode == 3 and "other users can write" in done.stderr
