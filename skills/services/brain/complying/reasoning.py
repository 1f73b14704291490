"""Finds what a model meant for itself or for a program, and not for the customer."""

import re
from collections.abc import Iterator

from skills.services.brain.complying.words import END, pattern

_THINKING_TAG = re.compile(
    r"[<\[◁]/?(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad)[>\]▷]"
    r"|</?(?:analysis|inner_monologue|system|assistant|answer)>",
    re.IGNORECASE,
)
_MACHINERY = re.compile(
    r"""
      </?(?:\w{1,20}:)?(?:tool|function)[_▁]?(?:calls?|use|code|results?|response)\b
    | <(?:\w{1,20}:)?(?:function|invoke|parameter|tool)(?:=|\ name=|>)
    | <\|[\w▁]{1,40}\|?> | \[/?(?:TOOL_[A-Z]+|INST)\] | ```tool
    | ["'](?:tool_calls?|function_call|tool_name|action_input)["']\ ?:
    | ["'](?:name|tool|function|action)["']\ ?:\ ?["'][\w.-]{1,80}["'],\s{0,20}
      ["'](?:arguments|parameters|args|input)["']
    | \b(?:hand_over|Action\ Input:)
    | \A\s*(?:```(?:json)?\s*)?(?:\[\s*)?\{\s*"\w+"\ ?:
    | ^`{0,3}\[?[a-z]{1,30}(?:_[a-z]{1,30}){1,5}\ ?\(?(?:\{\s?"|(?<=\()\w{1,40}=)
    """,
    re.VERBOSE | re.MULTILINE,
)
_LABEL = r"^[ \t*_#>(\[]{0,8}{{thought_labels}}[*_ ]{0,3}:"
_ASIDE = r"(?:{{openers}}[, ]{0,2}){0,2}{{asides}}" + END
_SENTENCE_START = re.compile(r"(?:^|(?<=[.!?:]\s)|(?<=[。!?؟(]))[ *_\"(-]{0,4}", re.MULTILINE)


def thoughts(draft: str) -> Iterator[str]:
    yield from (tag[0] for tag in _THINKING_TAG.finditer(draft))
    yield from (label[0] for label in pattern(_LABEL).finditer(draft))
    # "The user wants" gives a thought away where it opens a sentence, but not after an "if".
    asides = (pattern(_ASIDE).match(draft, at.end()) for at in _SENTENCE_START.finditer(draft))
    yield from (aside[0] for aside in asides if aside)
    yield from (talk[0] for talk in pattern(r"{{prompt_talk}}").finditer(draft))


def machinery(draft: str) -> Iterator[str]:
    return (found[0] for found in _MACHINERY.finditer(draft))
