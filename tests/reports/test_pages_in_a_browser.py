import re
import sys
from itertools import cycle

import pytest

from grader import commands
from tests.exercise.test_trace import FRAMES, TRIED
from tests.handout.support import files
from tests.kit import (
    EXERCISE,
    ONLY_DRAWING,
    REFERENCE,
    block,
    changed,
    program,
    run,
    students,
    write,
)

pytestmark = pytest.mark.slow

SCRIPT = "<script>document.title = 'forged'</script><img src=x onerror=alert(1)>"
SEARCH = ".player:not(.own-run)"
STUDENTS = {
    "ana.py": REFERENCE,
    "beto.py": changed("(c, c + k, c - k):", "(c, c + k):"),
    "carla.py": changed("while pila[-1][1] == n:", "if pila[-1][1] >= n:"),
    "davi &amp; #1.py": program(f"def pintaTablero(reinas):\n    print({SCRIPT!r})\n"),
    "élida.py": ONLY_DRAWING,
    "fabio.pdf": "%PDF-1.4",
}


@pytest.fixture(scope="module")
def out(browser, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("class"), STUDENTS)
    out = tmp_path_factory.mktemp("out")
    commands.grade(EXERCISE, path=folder, out=out, jobs=0, quick=True)
    commands.trace(EXERCISE, 4, None, out / "trace.html", "pt")
    commands.trace(EXERCISE, 8, folder / "carla.py", out / "carla-8.html", "es")
    return out


@pytest.fixture
def visit(browser, out):
    """Every page that a test opens must fit a phone, log no error and ask for nothing."""
    page = browser.new_page(viewport={"width": 360, "height": 740})
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    page.on("request", lambda r: r.is_navigation_request() or trouble.append(r.url))

    def opened(name):
        page.goto((out / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page

    yield opened
    page.close()
    assert trouble == []


def state(page, side=0):
    """The stack, bottom first, and the variables."""
    search = page.locator(".player section").nth(side)
    records = search.locator("ol li").all_inner_texts()[::-1]
    stack = [list(map(int, re.findall(r"\d+", record))) for record in records]
    return stack, search.locator("ul li").all_inner_texts()


def step(page):
    return int(page.get_by_role("spinbutton").input_value())


def test_a_page_opens_on_the_score_and_the_board(visit):
    page = visit("feedback/beto.html")
    assert page.locator(".score").inner_text() == "88 / 100"
    assert page.locator("h3").all_inner_texts() == ["disponibles: Only one diagonal is checked"]
    assert page.get_by_role(
        "img", name="The queen in row 0, column 1 attacks row 1, column 0."
    ).is_visible()
    assert page.locator(".source .k").first.inner_text() == "def"


def test_the_player_opens_where_the_searches_part_and_steps_both_ways(visit):
    page = visit("feedback/carla.html")
    assert state(page) == ([[1, 1], [2, 5]], ["n = 4", "filled = 1", "fila = 2", "columna = 4"])
    assert state(page, 1) == (TRIED[17], ["Filled = 0"])
    sheet, queen = (page.locator(f".player {x}").first.bounding_box() for x in ("rect", ".top"))
    assert queen["x"] + queen["width"] < sheet["x"] + sheet["width"]
    page.locator(SEARCH).get_by_role("button", name="Back").click()
    assert state(page)[0] == state(page, 1)[0] == TRIED[16]
    assert page.locator(".attack").count() == 2
    page.keyboard.press("Space")
    page.locator(SEARCH).get_by_role("button", name="Forward").click()
    assert state(page, 1)[0] == TRIED[18]


def test_the_projected_trace_shows_the_slides_states(visit):
    page = visit("trace.html")
    for key, (_event, stack, filled) in zip(cycle(["ArrowRight", "Space", "PageDown"]), FRAMES):
        assert state(page) == (stack, [f"Filled = {filled}"])
        page.keyboard.press(key)
    assert "[(1, 2), (2, 4), (3, 1), (4, 3)]" in page.locator(".ending").inner_text()
    assert page.locator("html").get_attribute("lang") == "pt"


def test_one_can_jump_to_a_step_and_the_browsers_back_button_returns_to_it(visit):
    page = visit("trace.html")
    for keys, wanted in [(["End"], 38), (["Home"], 1), (["1", "2", "Enter", "Space"], 13)]:
        for key in keys:
            page.keyboard.press(key)
        assert step(page) == wanted
    visit("index.html").go_back()
    assert (step(page), page.get_by_role("slider").input_value()) == (13, "13")
    assert state(page)[0] == FRAMES[12][1]


@pytest.mark.parametrize("name", ["trace.html", "carla-8.html"])
def test_a_trace_fits_a_laptop_or_a_projector(visit, name):
    page = visit(name)
    page.set_viewport_size({"width": 1366, "height": 657})
    for key in ("Space", "End"):
        page.keyboard.press(key)
        assert page.evaluate("document.documentElement.scrollHeight") <= 657


def test_with_scripts_off_the_search_and_each_lost_points_reason_can_be_read(browser, out):
    page = browser.new_page(java_script_enabled=False)
    for name in ("carla", "élida"):
        page.goto((out / "feedback" / f"{name}.html").as_uri())
        points = page.locator(".points").inner_text()
        lost = [check for check in students(out)[name]["checks"] if check["verdict"] != "passed"]
        reasons = {(check["task"], check["message"].replace("`", "")) for check in lost}
        assert sorted(page.locator(".reason").all_inner_texts()) == sorted(r for _, r in reasons)
        assert lost and all(check["title"].replace("`", "") in points for check in lost)
    page.goto((out / "feedback" / "carla.html").as_uri())
    assert re.search(r"(?s)\(2, 5\).*off the board", page.locator(SEARCH).inner_text())
    page.close()


def test_a_notebook_shows_the_same_player(visit, out):
    home = write(out / "home", files())
    script = block(f"""
        from IPython import InteractiveShell
        from IPython.utils.capture import capture_output
        from watch_search import watch

        InteractiveShell.instance()
        with capture_output() as shown:
            watch(4, ['', {REFERENCE!r}])
        print(shown.outputs[0].data['text/html'] * 2)
    """)
    shown = run(sys.executable, "-c", script, cwd=home, IPYTHONDIR=home).stdout
    write(out, {"notebook.html": shown})
    page = visit("notebook.html")
    page.locator(".player").last.press("End")
    assert [state(page, side)[0] for side in (0, 1)] == [TRIED[0], TRIED[-1]]
    assert page.locator(".ending").inner_text().startswith("resolverPila(4) returned [(1, 2), ")


def test_a_students_script_is_shown_as_text(visit):
    page = visit("index.html")
    page.locator("#students").get_by_role("link", name="davi &amp; #1", exact=True).click()
    assert SCRIPT in page.locator(".card").inner_text()
    page.get_by_role("link", name="Student's page").click()
    assert SCRIPT in page.locator(".card").inner_text()
    assert SCRIPT in page.locator(".source").inner_text()
    assert page.title() == "N queens: davi &amp; #1"
