"""Every stated limit. Its row in docs/limits.md names it in a comment, which a test reads."""

MESSAGE_CHARS = 20_000
THREAD_NAME_CHARS = 255
MESSAGE_ID_CHARS = 255
SLUG_CHARS = 64
NAME_CHARS = 200
NOTE_CHARS = 2_000
CODE_CHARS = 100  # a language, a region, a time zone, a date or a time
QUERY_VALUE_CHARS = 2_000
DATA_KEYS = 10_000  # at the top of a free-form object, such as `context`
LAYER_CHARS = 1_000_000
LAYER_REFS = 10_000
LAYER_REF_CHARS = 2_000
REPLY_CHARS = 100_000  # that is checked against red lines, or that a saved test expects

REQUEST_BYTES = 2 * 1024 * 1024
IMPORT_BYTES = 100 * 1024 * 1024  # unpacked
LARGE_UPLOADS = 4  # over REQUEST_BYTES, of one organization at once in a worker
WAIT_FOR_SEAT_SECONDS = 20  # that a request waits behind its organization's others
IMPORT_FILES = 20_000
IMPORT_SKILLS = 20_000
IMPORT_ROWS = 500_000  # in one table
SMALL_IMPORT_BYTES = 256 * 1024  # unpacked; a larger one is read in a child process
IMPORT_TOOLS = 1_000  # in one bundle
HTML_BYTES = 10 * 1024 * 1024
PDF_PAGES = 500
DOCUMENT_SECONDS = 30  # to read one PDF or HTML file
DOCUMENT_MEMORY_BYTES = 1024 * 1024 * 1024
IMPORT_READING_SECONDS = 300  # for all the files of an import
YAML_ALIAS_GROWTH = 100  # times the size of the file
YAML_ALIAS_CHARS = 10_000_000
JSON_DEPTH = 32
JSON_VALUES = 100_000  # in one request
IMPORT_CHARS_PER_VALUE = 8  # a larger file may hold more values; no export is denser

INSTRUCTIONS_CHARS = 50_000
STEPS = 200
TERMS_PER_SKILL = 500
TERM_CHARS = 200
EXAMPLES_PER_SKILL = 500
EXAMPLE_CHARS = 1_000
PATTERN_CHARS = 2_000
PATTERN_INSTRUCTIONS = 300_000  # of RE2, for all of a skill's patterns; compiling is linear in them
TEXT_CHARS = 50_000  # any text that has no limit of its own
TRANSLATIONS = 200
OPTIONS = 2_000
OPTIONS_PER_SKILL = 5_000
OPTIONS_FROM_DATA = 5_000
ITEMS = 1_000  # any list or map that has no limit of its own

LIVE_SKILLS = 1_000
TERMS_PER_SPECIALIST = 50_000
EXAMPLES_PER_SPECIALIST = 5_000

ARTICLES = 10_000  # of one specialist
ARTICLE_TITLE_CHARS = 500
ARTICLE_CHARS = 500_000
ARTICLE_URL_CHARS = 2_000
ARTICLE_KEY_CHARS = 500
QUESTIONS_PER_ARTICLE = 100
PASSAGE_CHARS = 1_200
PASSAGES = 20_000  # of one specialist, counting each of its articles' questions as one

CHANNELS = 50  # of one specialist
HAND_OVER_MESSAGES = 50  # that a hand-over's tool is given

TESTS_PER_SPECIALIST = 500
TEST_TURNS = 50
TEST_BYTES = 1024 * 1024

STEPS_PER_TURN = 20
RUNS_PER_THREAD = 4
HITS = 8
SKILLS_OFFERED = 3  # when the customer is asked which they mean
NEAR_MISSES = 3
FILLED_CHARS = 50_000

WEBHOOK_BYTES = 3 * 1024 * 1024
CHANNEL_TOKEN_CHARS = 2_000
CHANNEL_URL_CHARS = 2_000
CHANNEL_TEAMS = 100
CHANNEL_CALL_SECONDS = 10
CONTACT_ATTRIBUTE_BYTES = 16 * 1024

WAITING_MESSAGES = 1_000  # for their turn, in one conversation of a channel
BURST_MESSAGES = 10  # that get one reply

TOOL_HEADERS = 50
TOOL_ANSWER_BYTES = 256 * 1024
RUN_DATA_BYTES = 1024 * 1024
TOOL_CALL_SECONDS = 30
TURN_TOOL_SECONDS = 60

SHAPE_FIELDS = 200  # learned from one tool's answer, or from recent messages
SHAPE_DEPTH = 6
SHAPE_NAME_CHARS = 64
OFFERED_FIELDS = 5_000  # by the editor of one flow, counting each option
TURNS_SAMPLED = 100  # for the context that was seen lately
SAMPLED_REQUEST_CHARS = 20_000

OUTCOME_DAYS = 366  # in one report
CONVERSATION_DAYS = 7  # these two bound what a new message makes the counting job read again
CONVERSATION_TURNS = 500

MODEL_CALL_SECONDS = 300
MODEL_ANSWER_BYTES = 2 * 1024 * 1024
MODEL_TOOL_CALLS = 5  # in one turn
HISTORY_MESSAGES = 20

ORIGINS = 100  # of one web chat
ORIGIN_CHARS = 2_000  # as typed, with a path
GREETING_CHARS = 2_000
GREETING_LANGUAGES = 100
IDENTITY_SECRET_CHARS = 1_000
IDENTITY_CHARS = 4_000  # its claims ride in a header, which proxies cut off at 8 KB
IDENTITY_SUB_CHARS = 190  # so that it is stored as it is, inside a thread's name
VISITOR_TOKEN_DAYS = 30
CHAT_REQUEST_BYTES = 256 * 1024  # the longest message, with every character escaped
CHAT_PAGE = 100
CHAT_POLLS_PER_MINUTE = 1_200  # of one visitor, in one worker
CHAT_MESSAGES_PER_MINUTE = 1_000_000  # the highest that a chat's limits can be set
