from skills.services.checks.languages import language_warnings
from skills.services.settings import SpecialistSettings


def test_a_language_without_words_is_warned_of_once():
    settings = SpecialistSettings(default_language="de-AT", languages=["en", "de", "zh-TW", "tr"])
    warnings = language_warnings(settings)
    assert [each.path for each in warnings] == ["default_language", "languages"]
    assert "German" in warnings[0].message
    assert "Turkish" in warnings[1].message


def test_the_five_languages_are_not():
    assert not language_warnings(SpecialistSettings(languages=["en", "ar", "zh", "es", "fr-CA"]))
