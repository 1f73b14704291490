"""Does what a newcomer does with the text that `serve --demo` prints."""

import json
import re
import subprocess

import httpx


def printed(server, label):
    return re.search(rf"^{label}: +(\S+)$", server.log, re.MULTILINE)[1]


def paste_curl_lines(server):
    lines = [line for line in server.log.splitlines() if line.startswith("curl ")]
    shell = subprocess.run(["sh", "-e"], input="\n".join(lines).encode(), capture_output=True)
    assert shell.returncode == 0, shell.stderr
    return [json.loads(answer) for answer in shell.stdout.splitlines()]


def follow_the_tour(server):
    """Check both conversations, and return the runs that the API then lists."""
    *turns, answered, runs = paste_curl_lines(server)
    assert (answered["action"], "two-year warranty" in answered["reply"]) == ("reply", True)
    assert [turn["action"] for turn in turns] == ["ask", "ask", "end"] * 2
    assert [turn["language"] for turn in turns] == ["en"] * 3 + ["ar"] * 3
    assert "8 digits" in turns[1]["reply"]
    assert "Order 12345678 has shipped" in turns[2]["reply"]
    assert "8 أرقام" in turns[4]["reply"]
    assert "تم شحن طلبك رقم 12345678" in turns[5]["reply"]
    listed = {run["id"]: run["status"] for run in runs["results"]}
    assert listed[turns[2]["execution"]["id"]] == listed[turns[5]["execution"]["id"]] == "completed"
    return runs["results"]


def see_the_runs_in_the_admin(server):
    with httpx.Client(base_url=server.url, follow_redirects=True, timeout=30) as browser:
        login = browser.get(printed(server, "Admin"))
        form = {
            "username": printed(server, "Username"),
            "password": printed(server, "Password"),
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        browser.post(login.url, data=form).raise_for_status()
        runs = browser.get("/admin/orgs/demo/runs/").raise_for_status()
        assert "demo-english" in runs.text
        assert "demo-arabic" in runs.text

        for page in (runs, browser.get(printed(server, "API docs"))):
            static_files = re.findall(r'"(/static/[^"]+\.\w+)"', page.text)
            assert static_files
            for path in static_files:
                browser.get(path).raise_for_status()
