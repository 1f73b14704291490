import pytest
from django.test import Client
from django.urls import reverse

from executions.admin import site

FLOW = {
    "name": "Private flow",
    "trigger": {"keywords": ["order"]},
    "steps": [
        {"id": "ask", "type": "collect_input", "input_prompt": "Which one?", "input_key": "order"}
    ],
}
MODELS = list(site._registry)


def url(model, page="changelist", *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def logged_in(user):
    client = Client()
    client.force_login(user)
    return client


def act(client, action, *rows, **more):
    data = {"action": action, "index": 0, "_selected_action": [row.pk for row in rows], **more}
    return client.post(url(type(rows[0])), data, follow=True)


def everything():
    return {model: list(model._default_manager.order_by("pk").values()) for model in MODELS}


@pytest.fixture
def browser(owner):
    return logged_in(owner.user)


@pytest.fixture
def rows(api, owner):
    """One of acme's rows for every page. Whatever has a name has "private" in it."""
    api.configure(name="private specialist")
    headers = {"Authorization": "header-value"}
    api.add_tool("private_tool", url="https://tool.example/private", headers=headers)
    api.publish("private-flow", FLOW)
    api.say("my private order", thread="private-thread")
    found = {}
    for model in MODELS:
        column = "organization" if hasattr(model, "organization") else "pk"
        found[model] = model._default_manager.filter(**{column: owner.organization_id}).first()
    assert all(found.values())
    return found
