"""YAML that reads well in a diff, and gives back every string exactly."""

import re
import sys
from typing import Any

import yaml

from skills.import_export.yaml_reading import as_json

# YAML treats these as line breaks or marks, and keeps them only as escapes.
_NEEDS_ESCAPES = re.compile("[\r\x85\u2028\u2029\ufeff]")


class Quoted(str):
    """Written on one line, in double quotes."""


class _Dumper(yaml.SafeDumper):
    """Not libyaml's, which escapes emoji and would make the bytes depend on the installation."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def to_yaml(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize)


def _string(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = None  # PyYAML quotes whatever it would itself misread
    if isinstance(text, Quoted) or _NEEDS_ESCAPES.search(text):
        style = '"'
    elif "\n" in text:
        style = "|"
    elif not isinstance(as_json(text), str):
        style = "'"
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(text), style)


_Dumper.add_representer(str, _string)
_Dumper.add_representer(Quoted, _string)
