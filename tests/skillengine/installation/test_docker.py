"""What can be checked of the container's files without a container engine."""

import json
import re
import subprocess
import sys
import tomllib

import pytest

from tests.mock_tool import MockTool
from tests.server import ROOT


def test_the_image_gets_what_the_package_is_built_from_and_nothing_else():
    config = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = config["tool"]["hatch"]["build"]["targets"]["wheel"]
    requirements = config["tool"]["hatch"]["metadata"]["hooks"]["requirements_txt"]
    needed = {"pyproject.toml", config["project"]["readme"]}
    needed |= {*wheel["packages"], *wheel["force-include"]}
    needed |= {*requirements["files"], *requirements["optional-dependencies"]["dev"]}
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    assert "*" in lines
    assert {line[1:] for line in lines if line.startswith("!")} == needed


@pytest.mark.parametrize(("status", "exit_code"), [(200, 0), (503, 1)])
def test_the_health_check_follows_readiness(status, exit_code):
    command = re.search(r"HEALTHCHECK.*\n\s*CMD (.*)", (ROOT / "Dockerfile").read_text())[1]
    with MockTool(status=status) as server:
        _, *arguments = json.loads(command.replace("8000", str(server.port)))
        assert subprocess.run([sys.executable, *arguments]).returncode == exit_code
    assert [request.path for request in server.requests] == ["/readyz"]
