"""Python tools that misbehave inside a real server."""

import logging
import os
import signal
import threading
import warnings

from pydantic import TypeAdapter

REGISTERED = f"leak={__name__}.leak,die={__name__}.die"


def leak(arguments):
    """Repeats its argument in each way that Python and libraries have of printing something."""
    text = arguments["number"]
    library = logging.getLogger("library")
    library.warning("Cannot look up %s", text)
    library.error(f"Cannot look up {text}")
    warnings.warn(text, stacklevel=1)
    thread = threading.Thread(target=int, args=[text])
    thread.start()
    thread.join()
    TypeAdapter(int).validate_python(text)


def die(arguments):
    os.kill(os.getpid(), signal.SIGKILL)
