import re

import pytest

from grader.i18n import LANGUAGES, Translator
from tools.messages import catalogue, texts

ENGLISH = {text for text, _where in texts()}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_text_is_translated_with_its_placeholders(language):
    translated = {entry.id: entry.string for entry in catalogue(language) if entry.id}
    assert {text for text, string in translated.items() if string} == ENGLISH, "run `make messages`"
    for text, string in translated.items():
        assert set(re.findall(r"\{\w*\}", text)) == set(re.findall(r"\{\w*\}", string)), text
        assert string.count("`") % 2 == 0, text


def test_texts_are_found_in_code_templates_and_docstrings():
    assert {"Mend this first", "What to hand in", "After each queen, lower k by one."} <= ENGLISH
    assert LANGUAGES == ("en", "es", "pt")


def test_a_text_with_a_wrong_placeholder_stays_in_english(tmp_path, monkeypatch):
    (tmp_path / "fr.po").write_text(
        'msgid "{task}!"\nmsgstr "{tache} !"\n\nmsgid "Then"\nmsgstr "Puis"\n'
    )
    monkeypatch.setattr("grader.i18n.CATALOGUES", tmp_path)
    assert (Translator("fr")("{task}!", task="f"), Translator("fr")("Then")) == ("f!", "Puis")
