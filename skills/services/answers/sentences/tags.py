"""What a word does in a sentence: the lists of `sentences.toml`, which `en` explains."""

from enum import StrEnum


class Tag(StrEnum):
    SUBJECT = "subjects"
    OBJECT = "objects"
    ARTICLE = "articles"
    DETERMINER = "determiners"
    COPULA = "copulas"
    LINK = "links"
    FOR = "for"
    INFINITIVE = "infinitives"
    CONJUNCTION = "conjunctions"
    AND = "and"
    JOINER = "joiners"
    COURTESY = "courtesies"
    YES = "yes"
    FILLER = "fillers"
    WISH = "wishes"
    NOUN_TOO = "nouns_too"
    JOURNEY = "journeys"
    PLAIN = "plain"
    NAME = "names"
    NAME_PART = "name_parts"
    RELATION = "relations"
    FAMILY = "family"
    ERRAND = "errands"
    SURROUNDINGS = "surroundings"
    STREET = "streets"
    NUMBERED = "numbered"
    NAMING = "naming"
    COUNTER = "counters"
    TICKET = "tickets"
    COMPANY = "company"
    PRONOUN_ONE = "pronoun_one"

    NO = "no"
    NEGATION = "negations"
    EXCEPTION = "exceptions"
    OBSTACLE = "obstacles"
    TROUBLE = "troubles"
    WRONG = "wrong"
    CHANGE = "changes"
    REPAIR = "repairs"
    OTHER = "others"
    RELATIVE = "relative"
    BOUND = "bounds"
    BOUND_AFTER = "bounds_after"
    ALTERNATIVE = "alternatives"
    CONDITION = "conditions"
    HEDGE = "hedges"
    DOUBT = "doubts"
    ADDITION = "additions"
    REMARK = "remarks"
    PAST = "past"
    THIRD_PERSON = "third_persons"
    QUESTION = "questions"
    QUESTION_START = "question_starts"
    QUESTION_MARK = "question_marks"
    CHECK = "checks"
    REQUEST = "requests"
    AVAILABILITY = "availability"
    SAME = "same"

    PREPOSITION = "prepositions"
    FROM = "from"
    TO = "to"
    IN = "in"
    AT = "at"
    WITH = "with"
    EVENT = "event"
    SELF = "self"
    INTRODUCTION = "introductions"
    PERSON = "person"
    MINE = "mine"
    THEIRS = "theirs"
    START = "start"
    END = "end"
    TRAILING = "trailing"

    DATE = "date"
    TIME = "time"
    EMAIL = "email"
    PHONE = "phone"
    NUMBER = "number"
    CONFIRMATION = "confirmation"

    # From the language's other tables.
    DAY = "day"  # "Friday", "tomorrow"
    WEEKDAY = "weekday"
    MONTH = "month"
    MERIDIEM = "meridiem"
    NUMBER_WORD = "number_word"
    THING = "thing"


Tags = frozenset[Tag]

PLACE_ROLES = frozenset({Tag.FROM, Tag.TO, Tag.IN, Tag.AT, Tag.WITH, Tag.EVENT, Tag.SELF})
WAYS = frozenset({Tag.FROM, Tag.TO})
PEOPLE = frozenset({Tag.SELF, Tag.PERSON})
TIME_ROLES = frozenset({Tag.START, Tag.END})
ASKING = frozenset({Tag.QUESTION, Tag.QUESTION_START, Tag.QUESTION_MARK, Tag.CHECK})
# Say nothing of what a question is about.
GRAMMAR = ASKING | {
    Tag.SUBJECT,
    Tag.OBJECT,
    Tag.ARTICLE,
    Tag.DETERMINER,
    Tag.COPULA,
    Tag.LINK,
    Tag.FOR,
    Tag.CONJUNCTION,
    Tag.COURTESY,
    Tag.PREPOSITION,
    Tag.REQUEST,
    Tag.AVAILABILITY,
    Tag.ALTERNATIVE,
    Tag.YES,
    Tag.NO,
}
