import os
from argparse import ArgumentParser
from multiprocessing import Process
from typing import Any

from django.conf import settings
from django.core.management import execute_from_command_line
from django.core.management.base import CommandError
from django.http.request import validate_host
from django.utils.module_loading import import_string

from skillengine import environment
from skillengine.example_shop.credentials import working_credentials
from skillengine.example_shop.loader import add_shop, web_chat
from skillengine.example_shop.tour import tour
from skillengine.management import server
from skillengine.management.base import PlainCommand
from skillengine.management.database import disconnect, migrated_database
from skillengine.management.metrics_folder import metrics_folder
from skillengine.management.secret_key import check_secret_key


class Command(PlainCommand):
    help = "Migrate the database, then serve the API and the admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--workers", type=int, default=1, help="processes; default: 1")
        parser.add_argument(
            "--demo", action="store_true", help="add the example shop, and print how to try it"
        )

    def handle(self, *, host: str, port: int, workers: int, demo: bool, **options: Any) -> None:
        if not 1 <= port <= 65535:
            raise CommandError("--port must be between 1 and 65535.")
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        address = server.Address.resolve(host, port)
        address.require_free()
        os.environ[environment.SERVED_AT_VARIABLE] = address.url
        settings.SKILLENGINE_LIKELY_URL = environment.likely_url(environment.read())
        with metrics_folder():  # first, as a Python tool may import prometheus_client
            _check_python_tools()
            self._serve(address, workers, demo)

    def _serve(self, address: server.Address, workers: int, demo: bool) -> None:
        greeting = [f"Skill Engine is serving at {address.url}. Stop it with Ctrl+C."]
        if not validate_host(address.host, settings.ALLOWED_HOSTS):
            names = ", ".join(settings.ALLOWED_HOSTS)
            greeting.append(f"It answers only to these names (SKILLENGINE_ALLOWED_HOSTS): {names}")
        with migrated_database():
            check_secret_key()
            if demo:
                shop = add_shop()
                greeting = tour(address.url, web_chat(shop), working_credentials(shop)) + greeting
        disconnect()
        _prepare_model()
        server.serve(address, workers, lambda: self._say("\n".join(greeting)))

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def _prepare_model() -> None:
    """In a process of its own, so that workers inherit none of its memory. It may fail."""
    command = ["skillengine", "prepare_model", "--default-only"]
    helper = Process(target=execute_from_command_line, args=[command])
    helper.start()
    helper.join()


def _check_python_tools() -> None:
    for name, path in settings.SKILLENGINE_PYTHON_TOOLS.items():
        try:
            function = import_string(path)
        except (ImportError, ValueError, TypeError) as error:
            raise CommandError(f"SKILLENGINE_PYTHON_TOOLS: {name}: {error}") from None
        if not callable(function):
            raise CommandError(f"SKILLENGINE_PYTHON_TOOLS: {name}: {path} is not a function.")
