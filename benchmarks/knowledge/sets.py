"""FAQs with labelled questions, each split in two by a hash of the question."""

import hashlib
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Half = Literal["tuning", "held-out"]


@dataclass(frozen=True)
class Faq:
    name: str
    language: str
    articles: dict[str, dict[str, str]]  # by key, each with `title` and `text`
    questions: dict[str, str | None]  # with the key of the article that answers it, if any does

    def half(self, half: Half) -> dict[str, str | None]:
        return {text: key for text, key in self.questions.items() if _half_of(text) == half}


def read_folder(folder: Path) -> Faq:
    articles, questions = (
        [json.loads(line) for line in (folder / name).read_text(encoding="utf-8").splitlines()]
        for name in ("articles.jsonl", "questions.jsonl")
    )
    by_key = {row["id"]: {"title": row["title"], "text": row["text"]} for row in articles}
    return Faq(folder.name, "en", by_key, {row["text"]: row["article"] for row in questions})


def invented() -> list[Faq]:
    return [_read_toml(file) for file in sorted(Path(__file__).parent.glob("*.toml"))]


def _read_toml(file: Path) -> Faq:
    data = tomllib.loads(file.read_text(encoding="utf-8"))
    rows = data["articles"]
    articles = {row["title"]: {"title": row["title"], "text": row["text"]} for row in rows}
    answerable = {text: row["title"] for row in rows for text in row["asked"]}
    questions = answerable | dict.fromkeys(data["unanswerable"])
    return Faq(file.stem, data["language"], articles, questions)


def _half_of(question: str) -> Half:
    return "held-out" if hashlib.sha256(question.encode()).digest()[0] % 2 else "tuning"
