"""The product's settings, with a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["SKILLENGINE_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="skillengine-tests-")
os.environ["SKILLENGINE_MODEL"] = "none"  # tests that need a model ask for one
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in skillengine.cli; idle threads would spin
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from skillengine.settings import *  # noqa: E402, F403
from skillengine.settings import DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, not memory: tests share the database between threads and with real servers.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous = OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client, as it loads the middleware, reads the headers of every static file.
WHITENOISE_AUTOREFRESH = True
