import os

import django

from skillengine import logs
from skillengine.wsgi_request import Handler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skillengine.settings")
django.setup(set_prefix=False)
application = Handler()
logs.capture_strays()
