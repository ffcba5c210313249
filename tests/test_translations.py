import re

import pytest
from babel.messages.pofile import read_po

from grader.authoring.catalogues import untranslated
from grader.i18n import CATALOGUES, LANGUAGES, Translator
from tests.kit import EXERCISE
from tools.messages import texts

ENGLISH = {text for text, _where in texts()}


def catalogue(folder, language):
    with (folder / f"{language}.po").open("rb") as file:
        return {entry.id: entry.string for entry in read_po(file) if entry.id and not entry.fuzzy}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_text_is_translated_with_its_placeholders(language):
    translated = catalogue(CATALOGUES, language)
    assert {text for text, string in translated.items() if string} == ENGLISH, "run `make messages`"
    assert untranslated(EXERCISE, EXERCISE.translator(language)) == []
    for text, string in (translated | catalogue(EXERCISE.folder / "locale", language)).items():
        assert set(re.findall(r"\{\w*\}", text)) == set(re.findall(r"\{\w*\}", string)), text
        assert string.count("`") % 2 == 0, text


def test_texts_are_found_in_code_templates_and_docstrings():
    assert {"Fix this first", "What to hand in"} <= ENGLISH
    assert "After each queen, lower k by one." in catalogue(EXERCISE.folder / "locale", "es")
    assert LANGUAGES == ("en", "es", "pt")


def test_a_text_with_a_wrong_placeholder_or_marked_for_review_stays_in_english(tmp_path):
    entries = [("", "{task}!", "{tache} !"), ("", "Then", "Puis"), ("#, fuzzy\n", "Yes", "Non")]
    (tmp_path / "fr.po").write_text(
        "".join(f'{c}msgid "{a}"\nmsgstr "{b}"\n\n' for c, a, b in entries)
    )
    say = Translator("fr", tmp_path)
    assert (say("{task}!", task="f"), say("Then"), say("Yes")) == ("f!", "Puis", "Yes")


def test_numbers_take_the_languages_decimal_mark():
    assert [Translator(code).number(7.5) for code in LANGUAGES] == ["7.5", "7,5", "7,5"]
