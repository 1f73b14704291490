"""Files in, a parcel out."""

from collections.abc import Iterable

from skills.exchange.archive import files_at
from skills.exchange.bundle import read_bundle
from skills.exchange.parcel import File, Parcel
from skills.services.cleaning import parse_json

__all__ = ["files_at", "read"]


def read(files: Iterable[File]) -> Parcel:
    parcels = [read_bundle(parse_json(file.data), file.name) for file in files]
    return Parcel([skill for parcel in parcels for skill in parcel.skills])
