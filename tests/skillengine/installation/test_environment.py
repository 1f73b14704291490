import pytest
from django.core.exceptions import ImproperlyConfigured

from skillengine import environment, storage
from tests.mock_tool import MockTool
from tests.server import free_port


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "nonsense"),
        ("DATABASE_URL", "mysql://user:hush@localhost/skills"),
        ("DATABASE_URL", "postgresql://user:hush@localhost:port/skills"),
        ("DATABASE_URL", "postgresql://user:hush@localhost"),
        ("DATABASE_URL", "sqlite://:memory:"),
        ("DATABASE_URL", f"sqlite:///{__file__}/db"),
        ("SKILLENGINE_DATA_DIR", __file__),
        ("SKILLENGINE_DEBUG", "maybe"),
        ("SKILLENGINE_RATE_LIMIT", "600"),
        ("SKILLENGINE_METRICS_TOKEN", "hush hush"),
        ("SKILLENGINE_LOG_LEVEL", "loud"),
        ("SKILLENGINE_TOOL_ALLOW", "localhost"),
        ("SKILLENGINE_OUTBOUND_PROXY", "me:hush@proxy:3128"),
        ("SKILLENGINE_PYTHON_TOOLS", "json.dumps"),
        ("SKILLENGINE_PYTHON_TOOLS", "dump=json.missing"),
    ],
)
def test_a_bad_variable_is_named_in_one_line(machine, variable, value):
    refusal = machine.refusal("serve", "--port", free_port(), **{variable: value})
    assert variable in refusal
    assert "hush" not in refusal


def test_an_unreachable_database_is_named_in_one_line(machine, dead_database_url):
    refusal = machine.refusal("serve", "--port", free_port(), DATABASE_URL=dead_database_url)
    assert "Cannot use the database" in refusal
    assert "refused" in refusal
    assert "hush" not in refusal


@pytest.mark.parametrize(
    ("field", "value", "meaning"),
    [
        ("debug", " Yes ", True),
        ("debug", "OFF", False),
        ("debug", " ", False),
        ("model", "", "auto"),
        ("log_level", "INFO", "info"),
        ("secret_key_fallbacks", "One, two ,", ["One", "two"]),
        ("tool_allow", "billing:80, [::1]:8000", ["billing:80", "[::1]:8000"]),
        ("python_tools", "dump = json.dumps", {"dump": "json.dumps"}),
    ],
)
def test_a_variable_is_read_as_people_write_it(monkeypatch, field, value, meaning):
    monkeypatch.setenv(f"SKILLENGINE_{field.upper()}", value)
    assert getattr(environment.read(), field) == meaning


def test_the_secret_key_is_made_once_for_each_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("SKILLENGINE_SECRET_KEY", raising=False)
    (other := tmp_path / "other").mkdir()
    key = storage.secret_key(tmp_path)
    assert storage.secret_key(tmp_path) == key != storage.secret_key(other)


def test_an_old_sqlite_is_refused_by_name(monkeypatch, tmp_path):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(ImproperlyConfigured, match=r"3\.35 or later"):
        storage.database(tmp_path)


@pytest.mark.parametrize(
    ("hosts", "proxy", "url"),
    [
        ("", False, "http://127.0.0.1:9000"),
        ("*", False, "http://127.0.0.1:9000"),
        ("localhost,10.0.0.5", False, "http://10.0.0.5:9000"),
        ("127.0.0.1,10.0.0.5,web,bot.example.com", True, "https://bot.example.com"),
    ],
)
def test_the_public_address_is_worked_out(monkeypatch, hosts, proxy, url):
    monkeypatch.setenv(environment.SERVED_AT_VARIABLE, "http://127.0.0.1:9000")
    monkeypatch.setenv("SKILLENGINE_ALLOWED_HOSTS", hosts)
    monkeypatch.setenv("SKILLENGINE_BEHIND_TLS_PROXY", str(proxy))
    assert environment.likely_url(environment.read()) == url


def test_a_public_address_is_an_allowed_host(monkeypatch):
    monkeypatch.setenv("SKILLENGINE_PUBLIC_URL", "https://Bot.example.com:8443/")
    variables = environment.read()
    assert variables.public_url == "https://Bot.example.com:8443"
    assert {"bot.example.com", "localhost"} <= set(environment.allowed_hosts(variables))
    monkeypatch.setenv("SKILLENGINE_PUBLIC_URL", "bot.example.com")
    with pytest.raises(ImproperlyConfigured, match="SKILLENGINE_PUBLIC_URL"):
        environment.read()


def test_the_models_download_follows_the_outbound_proxy(machine, tmp_path):
    with MockTool(status=403) as proxy, MockTool() as hub:
        result = machine.run(
            "prepare_model",
            SKILLENGINE_MODEL="english",
            SKILLENGINE_OUTBOUND_PROXY=proxy.url,
            HF_ENDPOINT=f"https://{hub.address}",
            HF_HUB_CACHE=tmp_path,
        )
    assert "could not be got" in result.stderr
    assert [(each.method, each.path) for each in proxy.requests] == [("CONNECT", hub.address)]
