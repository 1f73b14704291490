"""How often a message is answered in its own language.

python -m benchmarks.language [FOLDER]

FOLDER holds public sets of intents, each with a `test.jsonl`.
"""

import json
import sys
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path

from skills.services.text.language import language_of

_PUBLIC = {
    "clinc150": "en", "banking77": "en", "hint3-sofmattress": "en", "xsid-en": "en",
    "arbanking77-msa": "ar", "xsid-zh": "zh",
}  # fmt: skip
_ROW = "{:<34}{:>9}{:>8}{:>8}{:>8}{:>8}{:>8}".format

Messages = list[tuple[str, str]]  # each with its language


def _sets(folder: Path | None) -> Iterator[tuple[str, Messages]]:
    written = tomllib.loads(Path(__file__).with_name("messages.toml").read_text(encoding="utf-8"))
    for name, by_language in written.items():
        texts = [(text.strip(), tag) for tag in by_language for text in by_language[tag].split("|")]
        yield f"{name}: hurried English", [each for each in texts if each[1] == "en"]
        yield f"{name}: Spanish, French", [each for each in texts if each[1] in ("es", "fr")]
        yield f"{name}: others", [each for each in texts if each[1] not in ("en", "es", "fr")]
    for name, tag in _PUBLIC.items() if folder else ():
        lines = Path(folder or "", name, "test.jsonl").read_text(encoding="utf-8").splitlines()
        yield name, [(json.loads(line)["text"], tag) for line in lines]


def _row(name: str, messages: Messages) -> str:
    first = stays = follows = strays = 0
    started = time.process_time()
    for text, tag in messages:
        other = "ar" if tag == "en" else "en"
        first += language_of(text, None, "en", [], is_in_flow=False) == tag
        stays += language_of(text, tag, "en", [], is_in_flow=False) == tag
        found = language_of(text, other, "en", [], is_in_flow=False)
        follows += found == tag
        strays += found not in (tag, other)
    count = len(messages)
    microseconds = (time.process_time() - started) / (3 * count) * 1e6
    shares = (f"{100 * each / count:.1f}" for each in (first, stays, follows, strays))
    return _ROW(name, count, *shares, round(microseconds))


def main() -> None:
    language_of("se carga la biblioteca", None, "en", [], is_in_flow=False)
    print(_ROW("set", "messages", "first", "stays", "follows", "strays", "µs"))
    for name, messages in _sets(Path(sys.argv[1]) if sys.argv[1:] else None):
        print(_row(name, messages))
    print(
        "\nIn percent. first: right as a thread's first message. stays: a thread in its language\n"
        "keeps it. follows: a thread in another language changes to it. strays: to a third."
    )


main()
