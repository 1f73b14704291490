"""PDF and HTML are parsed in a child process, so that no file can hang or exhaust a worker.

Only the child imports the parsers. An organization's files are read one at a time.
"""

import resource
from contextlib import suppress
from pkgutil import resolve_name

from skills.import_export.articles.document import DAMAGED, Document
from skills.import_export.skill_set import File
from skills.jobs.child import ChildFailed, Children
from skills.services import limits
from skills.services.errors import Invalid, Problem, TooLarge

_TOO_HEAVY = (
    f"Reading this takes more than the limit of {limits.DOCUMENT_SECONDS} seconds or "
    f"{limits.DOCUMENT_MEMORY_BYTES // 2**30} GB of memory. Split it, or import its text."
)

_child = Children(limits.DOCUMENT_SECONDS)


def read_pdf(file: File, warnings: list[Problem]) -> Document:
    return _read_apart("skills.import_export.articles.pdf:parse_pdf", file)


def read_html(file: File, warnings: list[Problem]) -> Document:
    if len(file.data) > limits.HTML_BYTES:
        raise TooLarge(f"{file.name}: A web page may be at most {limits.HTML_BYTES // 2**20} MB.")
    return _read_apart("skills.import_export.articles.html:parse_html", file)


def _read_apart(parser: str, file: File) -> Document:
    try:
        result = _child.call(_parse, parser, file)
    except ChildFailed:
        raise TooLarge(f"{file.name}: {_TOO_HEAVY}") from None
    if isinstance(result, list):
        raise Invalid(result)
    return result


def _parse(parser: str, file: File) -> Document | list[Problem]:
    """Runs in the child, from which an exception would come back without its message."""
    parse = resolve_name(parser)
    with suppress(ValueError):  # macOS has no such limit, and another may be lower already
        resource.setrlimit(resource.RLIMIT_DATA, (limits.DOCUMENT_MEMORY_BYTES,) * 2)
    try:
        document: Document = parse(file)
    except Invalid as invalid:
        return invalid.problems
    except MemoryError:
        raise
    except RecursionError:
        return [Problem(file.name, "The parts of this file are nested too deeply to be read.")]
    except Exception:  # parsers meet a damaged file with errors of every kind
        return [Problem(file.name, DAMAGED)]
    return document
