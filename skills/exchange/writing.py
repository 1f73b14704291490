"""A parcel in, files out."""

import json

from skills.exchange.archive import zipped
from skills.exchange.bundle import bundle_of
from skills.exchange.parcel import File, Parcel

__all__ = ["FORMATS", "write", "zipped"]

FORMATS = ("json",)


def write(parcel: Parcel, format: str) -> list[File]:
    text = json.dumps(bundle_of(parcel), ensure_ascii=False, indent=2)
    return [File("skills.json", f"{text}\n".encode())]
