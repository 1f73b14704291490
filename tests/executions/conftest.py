from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection


@pytest.fixture
def meanwhile():
    """Calls a function on another thread and connection, and gives a future of its result."""

    def call(function, *arguments):
        try:
            return function(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        yield lambda function, *arguments: pool.submit(call, function, *arguments)
