import json
import re

from grader.exercise.handout.watch_search import frames
from tests.kit import REFERENCE, ROOT, SKELETON, changed, queens, write

FRAMES = json.loads((ROOT / "tests" / "golden" / "stack_frames.json").read_bytes())["4"]


def states(text):
    """[stack, Filled] for each frame of the text viewer."""
    return [
        [[[int(r), int(c)] for r, c in re.findall(r"\((\d+), (\d+)\)", frame)], int(filled)]
        for frame, filled in re.findall(r"(?s)(.*?)Filled = (-?\d+)", text)
    ]


def test_it_plays_the_slides_states():
    done = queens("trace", 4)
    assert states(done.stdout) == [frame[1:] for frame in FRAMES]
    assert done.stdout.startswith("1/38  Push a queen on the next row\n* . . .   (1, 1)\n")


def test_it_plays_a_students_own_search_and_says_that_it_never_ends(tmp_path):
    write(tmp_path, {"a.py": changed("(fila, columna + 1)", "(fila, min(columna + 1, 3))")})
    done = queens("trace", 4, tmp_path / "a.py", "--lang", "es")
    assert states(done.stdout) == [frame[1:] for frame in FRAMES[:9]]
    assert "resolverPila(4)" in done.stdout.splitlines()[-1]


def test_a_search_that_gives_up_with_room_left_is_not_shown_popping():
    assert [frame[0] for frame in frames([[(1, 1)], [(1, 1), (2, 1)]], "none", 4)] == [
        "push",
        "accept",
        "push",
    ]


def test_a_search_that_ends_on_a_wrong_answer_says_so():
    assert "outside the board" in queens("trace", 4, ROOT / "examples" / "davi-exemplo.py").stdout


def test_nothing_to_play_is_one_clear_line(tmp_path):
    write(tmp_path, {"empty.py": SKELETON, "right.py": REFERENCE})
    for arguments, said in [((4, tmp_path / "empty.py"), "not written"), ((9,), "from 1 to 8")]:
        done = queens("trace", *arguments)
        assert done.returncode == 2 and said in done.stderr and done.stderr.count("\n") == 1
