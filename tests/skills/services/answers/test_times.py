from datetime import date

import pytest

from skills.services.answers import (
    Locale,
    find_answer,
    read_answer,
    read_half_of_day,
    why_rejected,
)
from skills.services.definition import Validation

TIME = Validation(type="time")
DINNER = Validation(type="time", min="17:00", max="22:30")
NIGHT = Validation(type="time", min="21:00", max="03:00")


def locale(language="en"):
    return Locale(language, "US", date(2025, 3, 4))


TIMES = {
    "en": {
        "19:00": ["7pm", "7 P.M.", "19:00", "19", "tonight at 7", "7 o'clock in the evening"],
        "18:30": ["half past 6 in the evening", "evening 6:30", "6.30pm", "630 pm", "1830"],
        "16:45": ["quarter to 5 pm", "a quarter to five in the afternoon", "four forty five pm"],
        "12:00": ["noon", "12 pm", "12 noon", "at midday please", "afternoon 12"],
        "00:00": ["midnight", "12am", "12 at night", "24:00"],
        "07:05": ["07:05", "five past seven in the morning", "seven oh five am"],
        "11:45": ["quarter to noon", "quarter to 12 in the morning"],
        "02:00": ["2 at night", "tomorrow at 2am"],
    },
    "es": {
        "19:00": ["a las 7 de la tarde", "las siete de la noche", "19h", "mañana a las 19:00"],
        "08:30": ["a las ocho y media de la mañana", "8:30 am", "mañana a las 8 y media am"],
        "16:45": ["las cinco menos cuarto de la tarde", "un cuarto para las 5 de la tarde"],
        "12:00": ["al mediodía", "a las 12 del mediodía", "a las doce del día"],
        "03:00": ["3 de la madrugada"],
    },
    "fr": {
        "18:30": ["18h30", "à 18 h 30", "six heures et demie du soir", "ce soir à 6h30"],
        "16:45": ["cinq heures moins le quart de l'après-midi", "vers 16h45 svp"],
        "12:15": ["midi et quart"],
        "09:00": ["9h du matin", "09h", "demain matin à neuf heures"],
        "23:50": ["minuit moins dix"],
    },
    "ar": {
        "19:00": ["الساعة ٧ المسا", "السابعة مساءً", "٧ م", "الساعة سبعة بالليل", "الليلة الساعة 7"],
        "15:30": ["الساعة ٣ ونص العصر", "الثالثة والنصف بعد الظهر", "٣:٣٠ م"],
        "08:45": ["تسعة الا ربع الصبح", "الساعة التاسعة إلا ربعا صباحا"],
        "12:00": ["الساعة 12 الظهر"],
        "10:10": ["بكرة الساعة ١٠ و ١٠ دقائق صباحا"],
    },
    "zh": {
        "15:30": ["下午三点半", "15点30分", "下午3:30", "明天下午3点半吧"],
        "20:00": ["晚上八点", "今晚8点左右", "二十点整"],
        "09:05": ["上午九点零五分"],
        "12:00": ["中午十二点", "正午"],
        "13:45": ["下午差一刻两点", "中午一点三刻"],
    },
}


@pytest.mark.parametrize("language", TIMES)
def test_times_are_read(language):
    wanted = {text: time for time, texts in TIMES[language].items() for text in texts}
    assert {text: read_answer(TIME, text, locale(language)) for text in wanted} == wanted


@pytest.mark.parametrize(
    "text",
    [
        *("after 5pm", "by 6pm", "5pm or 6pm", "5-6pm", "5 to 6 pm", "not 7pm", "25:00", "19:75"),
        *("in the evening", "19 am", "7am in the evening", "quarter to 12 pm", "in 2 hours"),
        *("is 7pm free?", "7pm EST", "2 7pm", "tomorrow", "3 people", "下午三点以后", "avant 18h"),
    ],
)
def test_what_is_not_one_time_is_rejected(text):
    assert read_answer(TIME, text, locale()) is None
    assert why_rejected(TIME, text, locale()) is None


@pytest.mark.parametrize("text", ["at 7", "7", "7:00", "seven o'clock", "à 7h", "七点", "الساعة ٧"])
def test_the_half_of_the_day_is_settled_by_bounds_or_asked_about(text):
    assert read_answer(TIME, text, locale()) is None
    assert why_rejected(TIME, text, locale()) == "half_of_day"
    assert read_answer(DINNER, text, locale()) == "19:00"
    assert why_rejected(DINNER, text, locale()) is None


def test_bounds_may_pass_midnight():
    read = [read_answer(NIGHT, text, locale()) for text in ("at 11", "12", "1:30", "3am", "at 5")]
    assert read == ["23:00", "00:00", "01:30", "03:00", None]
    assert why_rejected(NIGHT, "at 5", locale()) == "out_of_bounds"


def test_bounds_never_turn_a_stated_half_round():
    for text in ("7am", "07:00", "7 in the morning"):
        assert read_answer(DINNER, text, locale()) is None
        assert why_rejected(DINNER, text, locale()) == "out_of_bounds"


@pytest.mark.parametrize(
    ("earlier", "reply", "time"),
    [
        ("at 7", "pm", "19:00"),
        ("at 7", "in the evening please", "19:00"),
        ("half past 7", "Morning", "07:30"),
        ("الساعة ٧", "مساء", "19:00"),
        ("a las 7", "de la tarde", "19:00"),
        ("a las 7", "tarde", "19:00"),
        ("a las 7", "mañana", "07:00"),
        ("à 7h", "le soir", "19:00"),
        ("七点", "晚上", "19:00"),
        ("at 7", "after", "19:00"),
        ("at 7", "after noon", "19:00"),
        ("at 7", "before noon", "07:00"),
        ("at 7", "after 8", None),
        ("الساعة ٧", "بعد الظهر", "19:00"),
        ("الساعة ٧", "قبل", "07:00"),
        ("a las 7", "después del mediodía", "19:00"),
        ("à 7h", "avant midi", "07:00"),
        ("七点", "中午之后", "19:00"),
        ("a las 10", "por la tarde", "22:00"),
        ("十点", "下午", "22:00"),
        ("١٢:٣٠", "مساءً", "12:30"),
        ("12:30", "noon", "12:30"),
        ("at 7", "8 pm", None),
        ("at 7", "not the morning", None),
        ("at 7", "morning or evening", None),
        ("at 7", "yes", None),
        ("hello", "pm", None),
    ],
)
def test_a_second_message_gives_the_half_of_the_day(earlier, reply, time):
    assert read_half_of_day(earlier, reply, TIME, locale()) == time


def test_a_bare_number_is_no_time_unless_one_was_asked_for():
    assert find_answer(DINNER, "7", locale()) is None
    assert find_answer(DINNER, "at 7", locale()) == "19:00"
