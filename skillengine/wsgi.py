import os

from django.core.wsgi import get_wsgi_application

from skillengine import logs

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skillengine.settings")
application = get_wsgi_application()
logs.capture_strays()
