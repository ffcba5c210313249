"""Past a limit, one student is refused in bounded memory, and the class goes on."""

import gzip
import json
import sys
import tarfile
import tracemalloc
import zipfile
from functools import cache

import pytest

import grader
from grader.gradebook.matching import match
from grader.gradebook.roster import read_roster
from grader.i18n import ENGLISH
from grader.intake import limits
from grader.intake.classes import open_class
from grader.intake.limits import MB
from tests.intake.downloads import files_of, moodle_sheet, read_class, tarred, zipped
from tests.kit import ONLY_DRAWING, WANTED, notebook, notes, write


@cache
def zip_bomb():
    return zipped({"reinas.py": bytes(limits.FILE_BYTES + 1)})


def lying_zip_bomb():
    true, told = ((size).to_bytes(4, "little") for size in (limits.FILE_BYTES + 1, 100))
    return zip_bomb().replace(true, told)


def tar_bomb(size=4000 * MB, kind=tarfile.REGTYPE):
    header = tarfile.TarInfo("reinas.py")
    header.size, header.type = size, kind
    return gzip.compress(header.tobuf()) + gzip.compress(bytes(10 * MB)) * (size // (10 * MB) + 1)


def many_entries():
    """Its directory lists one file a great many times."""
    one = zipped({"a": ""})
    start, end = one.index(b"PK\1\2"), one.index(b"PK\5\6")
    entries = one[start:end] * 200_000
    return one[:start] + entries + one[end:][:12] + len(entries).to_bytes(4, "little") + one[-6:]


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"reinas.py": ONLY_DRAWING})


BOMBS = {
    "zip": ("zip", zip_bomb, "larger than 50 MB"),
    "zip that lies about its size": ("zip", lying_zip_bomb, "damaged"),
    "tar": ("tgz", tar_bomb, "larger than 200 MB"),
    "tar header": ("tgz", lambda: tar_bomb(kind=tarfile.XHDTYPE), "damaged"),
    "tar header of digits": ("tgz", lambda: tarred({"1" * 50_000: ""}), "damaged"),
    "entries": ("zip", many_entries, "over 50000 files"),
    "nested archives": ("zip", lambda: nested(limits.NESTED_ARCHIVES + 1), "inside archives"),
    "deep JSON": ("ipynb", lambda: '{"metadata":' + "[" * (MB // 2), "damaged notebook"),
    "cells": ("ipynb", lambda: '{"cells":[' + "{}," * MB + "{}]}", "too large a notebook"),
    "lines": ("ipynb", lambda: notebook(["ab"] * 200_000), "over 300000 characters"),
    "code": ("py", lambda: "#" * (limits.CODE_CHARACTERS + 1), "over 300000 characters"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_bomb_is_refused_in_little_memory(tmp_path, bomb):
    extension, make, reason = BOMBS[bomb]
    write(tmp_path, {f"ana.{extension}": make(), "beto.py": ONLY_DRAWING})
    tracemalloc.start()
    try:
        found = read_class(tmp_path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert reason in ENGLISH(found["ana"].refusals[0].reason)
    assert (files_of(found["ana"]), files_of(found["beto"])) == ([], ["beto.py"])
    assert peak < 40 * MB


def test_online_text_has_a_limit(tmp_path):
    write(tmp_path, {"Ana_1_assignsubmission_onlinetext/onlinetext.html": "<a " * MB})
    assert "larger than 1 MB" in ENGLISH(read_class(tmp_path)["1"].refusals[0].reason)


def test_archives_are_opened_down_to_the_limit(tmp_path):
    write(tmp_path, {"ana.zip": nested(limits.NESTED_ARCHIVES)})
    assert files_of(read_class(tmp_path)["ana"]) == ["ana.zip/in.zip/in.zip/reinas.py"]


def test_a_students_archives_share_one_allowance_and_the_work_is_read_first(tmp_path):
    bomb = tar_bomb(120 * MB)
    files = {"a.tgz": bomb, "b.tgz": bomb, "reinas.py": ONLY_DRAWING}
    found = read_class(write(tmp_path, {"ana.zip": zipped(files)}))["ana"]
    assert files_of(found) == ["ana.zip/reinas.py"]
    reasons = {refusal.file: ENGLISH(refusal.reason) for refusal in found.refusals}
    assert "larger than 200 MB" in reasons["ana.zip/b.tgz"]


def test_among_too_many_files_the_work_is_read_and_the_rest_is_reported(tmp_path):
    files = {f"{n}.py": f"x = {n}" for n in range(limits.OPENED_FILES)}
    write(tmp_path, {"ana.zip": zipped(files | {"reinas.py": ONLY_DRAWING})})
    [result] = grader.grade(tmp_path).students
    assert result.score == 10
    assert "over 200 files" in result.attention[0]


def test_programs_past_the_limit_are_reported(tmp_path):
    files = {f"v{n}.py": f"{ONLY_DRAWING}# {n}" for n in range(limits.PROGRAMS + 1)}
    found = read_class(write(tmp_path, {"ana.zip": zipped(files)}))["ana"]
    assert len(found.programs) == limits.PROGRAMS
    assert notes(found) == ("Only 8 of its 9 programs were graded.",)


def test_a_notebook_with_20_mb_of_pictures_is_graded(tmp_path):
    content = json.loads(notebook(ONLY_DRAWING))
    picture = {"output_type": "display_data", "data": {"image/png": "iVBO" * (MB // 4)}}
    content["cells"][0]["outputs"] = [picture] * 20
    write(tmp_path, {"ana.ipynb": json.dumps(content)})
    assert grader.grade(tmp_path).students[0].score == 10


@pytest.mark.slow
def test_listing_and_matching_take_steps_in_proportion_to_the_class(tmp_path):
    def steps(size):
        people = [(n, f"Student {n}") for n in range(size)]
        files = {
            f"all/{name}_{n}_assignsubmission_file/{file}": ""
            for n, name in people
            for file in ("reinas.py", "env/pyvenv.cfg")
        }
        sheet = moodle_sheet(*people)
        write(tmp_path, {"all.zip": zipped(files, zipfile.ZIP_STORED), "sheet.csv": sheet})
        calls = [0]

        def count(*_event):
            calls[0] += 1

        sys.setprofile(count)
        try:
            with open_class(tmp_path / "all.zip", WANTED) as found:
                assert len(match(found, read_roster(tmp_path / "sheet.csv")).hand_ins) == size
        finally:
            sys.setprofile(None)
        return calls[0]

    assert steps(5000) < 11 * steps(500)
