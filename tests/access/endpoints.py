"""One method of one address, and how to call it."""

import json
import re
from dataclasses import dataclass

from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

API, ADMIN = "api/v1/orgs/<slug:org>/", "admin/orgs/<slug:org>/"
_PARAMETER = re.compile(r"([\w-]+)/<\w+:(\w+)>")


@dataclass(frozen=True)
class Endpoint:
    method: str
    pattern: str  # as the URL table has it
    allowed: set[str]  # the callers who may
    body: dict | None = None  # sent as JSON
    form: dict | None = None
    file: tuple[str, str] | None = None  # its name and text
    query: str = ""
    only_shows: bool = False  # a POST that stores nothing

    def __str__(self):
        return f"{self.method} {self.pattern.removeprefix(API)}"

    @property
    def is_api(self):
        return self.pattern.startswith(API)

    @property
    def names(self):
        """The keys of `world` that its address holds."""
        return [_key(*found) for found in _PARAMETER.findall(self.pattern)]

    def url(self, world):
        """A `KeyError` here means that `world` needs a new kind of row."""
        return "/" + _PARAMETER.sub(lambda at: f"{at[1]}/{world[_key(*at.groups())]}", self.pattern)

    def send(self, client, world, *, text=None, url=None):
        """`text` stands in for the body. In either, `{name}` is that value of `world`."""
        kind, content = "application/json", "" if self.body is None else json.dumps(self.body)
        if text is not None:
            content = text
        elif self.form is not None or self.file:
            form = {name: _filled(str(value), world) for name, value in (self.form or {}).items()}
            form |= {"file": ContentFile(self.file[1], self.file[0])} if self.file else {}
            kind, content = MULTIPART_CONTENT, encode_multipart(BOUNDARY, form)
        if isinstance(content, str):
            content = _filled(content, world)
        address = (url or self.url(world)) + self.query
        return client.generic(self.method.upper(), address, content, kind)


def _key(segment, name):
    """Most parameters are known by what stands before them, as in `tests/<id>`."""
    return name if name in ("source_ref", "conversation") else segment


def _filled(text, world):
    return re.sub(r"\{(\w+)\}", lambda found: world[found[1]], text)
