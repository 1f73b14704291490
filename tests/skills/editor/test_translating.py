import pytest

from skills.editor.graph import graph_of
from skills.editor.trigger_languages import trigger_languages
from skills.services.checks import check
from skills.services.settings import SpecialistSettings
from tests.definitions import ask, flow, say


@pytest.mark.parametrize(
    ("trigger", "languages"),
    [
        ({"keywords": ["refund", "استرداد"]}, ["ar", "en"]),
        ({"examples": ["je voudrais être remboursé pour ma commande"]}, ["fr"]),
        ({"intents": ["refund"]}, None),
        ({"keywords": 7, "examples": [None]}, None),
        ("junk", None),
    ],
)
def test_the_languages_of_a_trigger(trigger, languages):
    assert trigger_languages({"trigger": trigger}, SpecialistSettings()) == languages


@pytest.mark.parametrize(("prompt", "count"), [("Size?", 0), ({"en": "Size?", "fr": "Taille?"}, 1)])
def test_an_option_that_shows_its_value_is_untranslated(prompt, count):
    choice = {"type": "choice", "options": [{"value": "Large"}, {"value": "42"}]}
    report = check(flow("x", ask("size", prompt=prompt, validation=choice)), SpecialistSettings())
    paths = [each.path for each in report.warnings if "options" in each.path]
    assert paths == ["steps.0.input_validation.options.0.label"] * count


def test_the_diagram_has_a_steps_words_in_each_language():
    words = {"en": "Hello", "fr": "Bonjour"}
    assert graph_of(flow("x", say("hi", words)))["nodes"][1]["hints"] == words
