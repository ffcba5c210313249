"""The class page in a real browser, opened from disk."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from grader.course.class_outputs import ClassOutputs
from grader.course.course_file import read_course
from grader.course.result_cache import ResultCache
from grader.course.scoring import scored
from grader.course.ungraded import fault
from grader.gradebook import folder
from grader.intake.hand_ins import HandIn
from grader.results import Identity, Results
from tests.kit import EXERCISE, ONLY_DRAWING, changed, graded, program, write

pytestmark = pytest.mark.slow

LAPTOP, PHONE, PAPER = (1280, 720), (360, 740), (700, 1000)
NEW_BUG = "def hayConflicto({0}):\n    return len({0}) > 3\n"
NAMES = ["Zoe Modelo", "José María García López", "Álvaro Ejemplo", "Beto Muestra"]
ODD_NAME = "Łukasz O'Brien Søren Straße"
COURSE = 'scale = 10\n[students.0]\ncomment = "Good"\n[students.3]\nbonus = 0.5'


@pytest.fixture(scope="module")
def results():
    """Grading is the slow part, so the class is made of a few results under many names."""
    right, diagonal = program(), changed("(c, c + k, c - k):", "(c, c + k):")
    new_bugs = [graded(program(NEW_BUG.format(name))) for name in ("pila", "p")]
    others = [graded(right), graded(diagonal), fault(Identity("", ""), "?"), graded(ONLY_DRAWING)]
    return [*others, *(new_bugs * 5)[:9]]


def written(root, results, language, size):
    course = read_course(write(root, {"c.toml": COURSE}) / "c.toml", EXERCISE.tasks, language)
    names = [*NAMES, *(f"Prueba {number:03}" for number in range(len(NAMES), size))]
    if size > 500:
        names[-3:] = [ODD_NAME, "Tocaya Doble", "Tocaya Doble"]
    everyone = [HandIn(Identity(str(id_), name)) for id_, name in enumerate(names)]
    with folder.opened(root / "out") as out:
        pages = ClassOutputs(out, EXERCISE, course, everyone, {}, None, ResultCache(out.cache, ""))
        for id_, name in enumerate(names):
            result = results[id_ if id_ < len(results) else 0]
            report = replace(result.report, id=str(id_), name=name)
            feedback = (
                result.feedback if id_ < len(results) else replace(result.feedback, program=None)
            )
            pages.add(scored(replace(result, report=report, feedback=feedback), course))
        out.commit(Results(1, tuple(pages.finish())))
    return (root / "out/index.html").as_uri()


@pytest.fixture(scope="module")
def large(results, tmp_path_factory):
    return written(tmp_path_factory.mktemp("large"), results, "en", 521)


@pytest.fixture
def page(browser, large):
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda r: r.is_navigation_request() or trouble.append(r.url))
    resize(page, LAPTOP)
    page.goto(large)
    yield page
    page.close()
    assert trouble == []


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


def listed(page):
    return page.evaluate(
        """[...document.querySelectorAll("#students tbody td:first-child a")]
        .filter(link => link.checkVisibility()).map(link => link.textContent)"""
    )


def row(page, name):
    return page.locator("#students tr", has_text=name)


def test_it_opens_on_the_table_in_order_of_name(page):
    assert listed(page)[:3] == ["Álvaro Ejemplo", "Beto Muestra", "José María García López"]
    expect(row(page, "José")).to_be_in_viewport()
    assert row(page, "José").locator(".lost").all_inner_texts() == ["0.8"]
    assert "/ 3" in page.locator("#students th", has_text="resolver").first.inner_text()
    assert "Needs review" in row(page, "Álvaro").inner_text()
    assert "changed by hand" in row(page, "Beto").inner_text()
    assert len(listed(page)) == 500
    page.locator("#more").click()
    assert "changed by hand" not in row(page, "Zoe").inner_text()
    row(page, "Zoe").scroll_into_view_if_needed()
    expect(page.locator("#students th").first).to_be_in_viewport()


def test_the_filter_takes_words_in_any_order(page):
    found = {
        "garcia JOSE": [NAMES[1]],
        "only one diagonal": [NAMES[1]],
        "one-diag": [NAMES[1]],
        "disponibles": [NAMES[3], NAMES[1]],
        "resolver": [NAMES[3]],
        "needs review": [NAMES[2]],
        "jose hayConflicto": [],
    }
    for words, names in found.items():
        page.locator("#filter").fill(words)
        assert listed(page) == names, words


def test_back_keeps_the_sort_the_filter_and_the_place(page):
    page.locator("#lessons > summary").click()
    page.locator("#filter").fill("prueba")
    for _ in range(2):
        page.locator("#students th").nth(1).locator("button").click()
    page.locator("#more").click()
    link = row(page, "Prueba 004").locator("a").first
    link.scroll_into_view_if_needed()
    before = listed(page), link.bounding_box()
    assert before[0][0] == "Prueba 013" and page.evaluate("scrollY") > 5000
    link.click()
    expect(page.locator("h1")).to_contain_text("Prueba 004")
    page.go_back()
    assert page.locator("#filter").input_value() == "prueba"
    assert (listed(page), link.bounding_box()) == before


def test_one_new_bug_is_one_entry_with_its_call_and_counts_are_exact(page):
    page.locator("#lessons > summary").click()
    first = page.locator(".lesson").first
    assert first.locator("summary").inner_text().startswith("9 students · hayConflicto([")
    assert first.locator("a").count() == 9
    assert "518 of 520" in page.locator("#scores tr", has_text="disponibles").text_content()


def test_any_two_of_a_set_stand_side_by_side_whole(page):
    row(page, "Prueba 004").get_by_role("link", name="Same code").click()
    page.wait_for_url("**/same-code-*")
    left, right = page.locator("#pair pre").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert "len(pila)" in left.inner_text() and "len(p)" in right.inner_text()
    assert "hechas = 0" in left.inner_text()
    expect(page.get_by_role("status")).to_contain_text("not identical")

    page.locator("#pair select").first.select_option("Prueba 010")
    page.locator("#pair select").last.select_option("Prueba 012")
    expect(page.get_by_role("status")).to_contain_text("character for character")
    assert "/ 10" in page.locator("#pair header p").first.inner_text()


def test_a_review_page_leads_back_to_the_class_as_it_was_left(page):
    page.locator("#filter").fill("jose")
    row(page, "José").locator("a").first.click()
    page.get_by_role("link", name="The class").click()
    expect(page.locator("#filter")).to_have_value("jose")
    assert listed(page) == [NAMES[1]]


def test_the_filter_finds_a_name_as_it_is_typed_and_a_set_by_its_number(page):
    for words in ("lukasz obrien", "o'brien", "Łukasz", "o brien", "soren strasse"):
        page.locator("#filter").fill(words)
        assert listed(page) == [ODD_NAME], words
    page.locator("#filter").fill("same code 1")
    in_the_set = page.locator("#students tr", has_text="Same code, set 1")
    assert len(listed(page)) == in_the_set.count() > 1
    page.locator("#filter").fill("same code 100")  # It is also a student's id.
    assert listed(page) == []


def test_namesakes_show_their_ids(page):
    page.locator("#filter").fill("tocaya")
    assert listed(page) == ["Tocaya Doble (519)", "Tocaya Doble (520)"]


def test_the_review_page_gives_a_table_with_the_figure_that_was_typed(page):
    row(page, "José").locator("a").first.click()
    task = page.locator("[data-task]:visible")
    task.get_by_role("spinbutton").fill("1.5")
    assert task.locator("pre").inner_text() == '[students."1"]\ntasks = { disponibles = "1.5/2" }'
    task.get_by_role("combobox").select_option("resolver")
    assert 'resolver = "3/3"' in task.locator("pre").inner_text()
    task.get_by_role("button", name="Copy").click()
    assert 'resolver = "3/3"' in page.evaluate("String(getSelection())")


@pytest.mark.parametrize(
    ("size", "media"), [(LAPTOP, "screen"), (PHONE, "screen"), (PAPER, "print")]
)
def test_nothing_is_cut_off(page, size, media):
    resize(page, size)
    page.emulate_media(media=media)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    assert row(page, "José").locator(".notes").bounding_box()["width"] > 100
    assert len(listed(page)) == (521 if media == "print" else 500)


def test_it_speaks_the_courses_language(page, results, tmp_path):
    page.goto(written(tmp_path, results, "es", 12))
    assert "El corrector falló" in page.locator("#flags").inner_text()
    page.get_by_role("button", name="Nota").click()
    assert listed(page)[:3] == [NAMES[2], NAMES[3], NAMES[1]]
    page.get_by_label("Filtrar").fill("requiere revision")
    assert listed(page) == [NAMES[2]]
