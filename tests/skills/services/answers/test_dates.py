from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services.answers.dates import read_date
from skills.services.answers.dates.grammar import Grammar
from skills.services.answers.dates.phrases import spellings, split
from skills.services.answers.locale import Locale

TODAY = date(2025, 6, 11)  # a Wednesday
REGIONS = {"en": "US", "ar": "AE", "zh": "CN", "es": "ES", "fr": "FR"}


def read(text, language="en", prefer="future", region=None, today=TODAY):
    region = REGIONS.get(language, "DE") if region is None else region
    found = read_date(text, Locale(language, region, today), prefer)
    return found and found.isoformat()


ANSWERS = {
    "en": {
        "2025-06-11": ["Today!", "this evening", "this Wednesday", "June 11"],
        "2025-06-12": ["tomorrow at 5pm please", "tomorrow, Thursday", "tmrw 10:30 👍🏽"],
        "2025-06-13": ["the day after tomorrow", "on Fri.", "this Friday", "Friday the 13th"],
        "2025-06-14": ["in 3 days", "three days from now", "this coming Saturday"],
        "2025-06-16": ["next Monday", "Monday morning at 9"],
        "2025-06-20": ["Friday next week", "next week on Friday", "the twentieth"],
        "2025-05-28": ["two weeks ago", "it was a fortnight ago", "the 28th of last month"],
        "2025-06-06": ["last Friday", "I ordered it on Friday", "the first Friday of this month"],
        "2025-06-19": ["a week from tomorrow", "I'll come on the 19th", "6 19 2025"],
        "2028-02-29": ["the last day of February 2028", "last Tuesday in Feb 2028"],
        "2025-07-11": ["in a month", "the 11th of next month"],
        "2026-05-22": ["May twenty-second", "22nd of May", "22-May-2026", "2026-05-22T08:00"],
    },
    "ar": {
        "2025-06-12": ["غداً", "بكرة الساعة ٥ مساءً", "باچر إن شاء الله"],
        "2025-06-13": ["بعد بكرة", "بعد يومين", "يوم الجمعة"],
        "2025-07-25": ["آخر جمعة من يوليو", "رابع جمعة من الشهر القادم"],
        "2025-06-09": ["استلمته يوم الاثنين", "أول امبارح", "من يومين"],
        "2025-06-16": ["الإثنين الجاي", "الاثنين من الأسبوع القادم"],
        "2026-02-15": ["15 شباط", "١٥ فبراير", "15 فيفري", "الخامس عشر من شباط", "١٥/٢"],
        "2025-11-23": ["الثالث والعشرين من تشرين الثاني", "23 نونبر 2025م", "23 شهر 11"],
    },
    "zh": {
        "2025-06-12": ["明天下午三点半", "就明天吧", "這週四"],
        "2025-06-14": ["大後天", "三天后", "礼拜六"],
        "2025-06-17": ["下周二", "下個禮拜二", "6月17日（周二）", "17号"],
        "2025-06-08": ["上周日", "3天前"],
        "2025-07-05": ["下个月5号", "二〇二五年七月五日", "25年7月5號"],
        "2025-08-31": ["八月最后一天", "8月的最後一個週日"],
        "2026-12-21": ["明年十二月廿一日"],
    },
    "es": {
        "2025-06-11": ["esta mañana", "hoy mismo"],
        "2025-06-12": ["mañana por la mañana", "manana a las 5 y media"],
        "2025-06-13": ["pasado mañana", "el viernes por la mañana", "viernes 13"],
        "2025-06-04": ["hace una semana", "el miércoles pasado", "el pasado 4 de junio"],
        "2025-07-01": ["el primero de julio", "1º de julio del 2025", "mar 1 jul"],
        "2025-09-08": ["el segundo lunes de septiembre"],
    },
    "fr": {
        "2025-06-13": ["après-demain", "vendredi à 14h30", "dans deux jours", "le 13 svp"],
        "2025-06-09": ["avant-hier soir", "il y a 2 jours"],
        "2025-06-16": ["lundi prochain", "lundi 15 h", "lundi 16 juin"],
        "2025-08-01": ["le 1er août", "premier aout 2025", "le premier vendredi d'août"],
        "2025-09-07": ["le sept sept."],
    },
}
NON_ANSWERS = {
    "en": [
        *["I may need help", "2", "31 February", "not tomorrow", "Monday or Tuesday", "", "?"],
        *["may", "March 2026", "next week", "at 5pm", "please", "second", "the one", "2 ago"],
        *["Monday, Tuesday", "before Friday", "> 4 May", "tomorrow ❌", "3-4 May", "May 3 - 4"],
        *["1.5", "3-4", "10:30", "1.2.3", "13/13", "2025-02-30", "0/0", "May 0", "10045678"],
        *["Monday June 13", "tomorrow, Friday", "today tomorrow", "3 days", "in 3 days ago"],
        *["the first Tuesday", "I can't come tomorrow", "sunny", "Sam", "3 May 0225"],
        *["the 15th next year", "a week on Friday", "29 February", "in 999 years"],
    ],
    "ar": [
        "مش بكرة",
        "الاثنين أو الثلاثاء",
        "اثنين",
        "السبت الثالث من مايو",
        "15 رمضان",
        "1446/9/15",
        "قبل يوم الثلاثاء",
    ],
    "zh": [
        "不是明天",
        "明天没有空",
        "明天或后天",
        "下周",
        "三月",
        "两三天后",
        "15日前",
        "农历八月十五",
        "过两天",
    ],
    "es": ["por la mañana", "mañana no", "de lunes a viernes", "el primer martes", "mar 17"],
    "fr": ["pas demain", "le premier mardi", "sept", "avant lundi", "dans quinze jours"],
}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (language, text, day)
        for language, days in ANSWERS.items()
        for day, texts in days.items()
        for text in texts
    ],
)
def test_an_answer_is_read_whichever_language_was_guessed(language, text, expected):
    for guessed in [*REGIONS, "de"]:
        assert read(text, guessed, region=REGIONS[language]) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [(language, text) for language, texts in NON_ANSWERS.items() for text in texts],
)
def test_what_is_not_one_date_is_asked_again(language, text):
    assert read(text, language) is None


@pytest.mark.parametrize(
    ("text", "region", "expected"),
    [
        ("3/4", "US", "2026-03-04"),
        ("3/4", "GB", "2026-04-03"),
        ("3/4", "CN", "2026-03-04"),
        ("3/4", "CA", None),
        ("25 / 12", "US", "2025-12-25"),
        ("3.4.26", "DE", "2026-04-03"),
        ("3/4/85", "US", "1985-03-04"),
        ("26/3/4", "JP", "2026-03-04"),
        ("3/4/2026", "CN", None),
        ("2026/3/4", "GB", "2026-03-04"),
    ],
)
def test_the_region_orders_day_and_month(text, region, expected):
    assert read(text, region=region) == expected


@pytest.mark.parametrize(
    ("text", "future", "past"),
    [
        ("March 3", "2026-03-03", "2025-03-03"),
        ("December 3", "2025-12-03", "2024-12-03"),
        ("the 31st", "2025-07-31", "2025-05-31"),
        ("Monday", "2025-06-16", "2025-06-09"),
        ("Wednesday", "2025-06-18", "2025-06-04"),
        ("this Friday", "2025-06-13", None),
        ("March 3 2020", "2020-03-03", "2020-03-03"),
        ("1/2/35", "2035-01-02", "1935-01-02"),
    ],
)
def test_prefer_decides_what_the_answer_leaves_open(text, future, past):
    assert (read(text), read(text, prefer="past")) == (future, past)


@pytest.mark.parametrize("text", ["next Friday", "last Monday", "vendredi prochain"])
def test_next_or_last_is_asked_again_if_that_day_is_also_in_this_week(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "prefer", "day"),
    [
        ("3/14/26", "past", None),
        ("12/31/25", "past", None),
        ("I was born 3/14/26", "future", None),
        ("3/14/25", "past", "2025-03-14"),
        ("3/14/27", "past", "1927-03-14"),
        ("3/14/26", "future", "2026-03-14"),
    ],
)
def test_a_two_digit_year_does_not_put_a_past_date_in_the_future(text, prefer, day):
    assert read(text, prefer=prefer) == day


def test_a_month_after_the_31st_is_the_end_of_a_shorter_month():
    assert read("in 1 month", today=date(2024, 1, 31)) == "2024-02-29"


@pytest.mark.parametrize("piece", ["on ", "9", "明天", "1/", "3/4 ", "\u0301"])
@pytest.mark.parametrize("length", [200, 20_000])
def test_a_long_text_is_asked_again(piece, length):
    assert read((piece * length)[: length - 2] + " x") is None


def test_a_language_is_only_a_table():
    grammar = Grammar(
        {
            "forms": {"date": ["{day} {month}"], "ignored": ["am|bitte"]},
            "words": {"month": ["jan[uar]", "feb[ruar]", "märz"]},
        }
    )
    assert grammar.read(split("am 3. März, bitte"), "DE") == [{"day": 3, "month": 3}]


def test_shorthand_nests():
    assert spellings("a[b(c|d)]|e") == {"a", "abc", "abd", "e"}


MONTHS = {
    "en": "January February March April May June July August September October November December",
    "ar": "يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre "
    "diciembre",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "zh": "一 二 三 四 五 六 七 八 九 十 十一 十二",
}
WEEKDAYS = {
    "en": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "ar": "الإثنين الثلاثاء الأربعاء الخميس الجمعة السبت الأحد",
    "es": "lunes martes miércoles jueves viernes sábado domingo",
    "fr": "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "zh": "星期一 星期二 星期三 星期四 星期五 星期六 星期日",
}
USUAL_FORMS = {
    "en": ["{weekday}, {month} {d}, {y}", "{d} {month:.3} {y}", "{m}/{d}/{y}"],
    "ar": ["{weekday} {d} {month} {y}", "{d}/{m}/{y}", "{y}/{m}/{d}"],
    "es": ["{weekday}, {d} de {month} de {y}", "{d:02}-{m:02}-{y}"],
    "fr": ["le {weekday} {d} {month} {y}", "{d:02}.{m:02}.{y}"],
    "zh": ["{y}年{m}月{d}日 {weekday}", "{y}年{month}月{d}號", "{y}.{m}.{d}"],
}
SHIFTS = {
    "en": ("in {} days", "{} days ago"),
    "ar": ("بعد {} يوم", "قبل {} يوم"),
    "es": ("dentro de {} días", "hace {} días"),
    "fr": ("dans {} jours", "il y a {} jours"),
    "zh": ("{}天后", "{}天前"),
}
DAYS = st.dates(date(1920, 1, 1), date(2100, 12, 31))
PREFERENCES = st.sampled_from(["future", "past"])


@pytest.mark.parametrize("language", REGIONS)
@given(day=DAYS, today=DAYS, prefer=PREFERENCES)
def test_any_date_round_trips(language, day, today, prefer):
    month = MONTHS[language].split()[day.month - 1]
    weekday = WEEKDAYS[language].split()[day.weekday()]
    for form in [*USUAL_FORMS[language], "{y}-{m:02}-{d:02}"]:
        text = form.format(y=day.year, m=day.month, d=day.day, month=month, weekday=weekday)
        assert read(text, language, prefer, today=today) == day.isoformat()


@pytest.mark.parametrize("language", REGIONS)
@given(today=DAYS, count=st.integers(16, 999))
def test_days_are_counted_from_today(language, today, count):
    for form, days in zip(SHIFTS[language], (count, -count), strict=True):
        assert read(form.format(count), language, today=today) == str(today + timedelta(days))


@given(today=DAYS, distance=st.integers(0, 364), prefer=PREFERENCES)
def test_a_date_within_a_year_needs_no_year(today, distance, prefer):
    day = today + timedelta(distance if prefer == "future" else -distance)
    assert read(f"{day.month}/{day.day}", prefer=prefer, today=today) == day.isoformat()


PIECES = sorted(
    {
        word
        for days in ANSWERS.values()
        for texts in days.values()
        for word in split(" ".join(texts))
    }
)


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join), PREFERENCES)
def test_nothing_is_read_beside_a_negation(text, prefer):
    assert read(f"not {text}", prefer=prefer) is None
    assert (read(text, prefer=prefer) or "1900") >= "1900"
