"""The `skillengine` command, which `manage.py` runs too."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # requests already run side by side
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skillengine.settings")
    try:
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(str(error))
