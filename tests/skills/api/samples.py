"""Definitions and helpers that the API's tests share."""

from django.apps import apps

from skills.models import AuditEntry, Specialist

URL = "https://shop.example/orders"


def guidance(keyword="refund", **fields):
    return {
        "name": "Refunds",
        "trigger": {"keywords": [keyword]},
        "instructions": "Refunds take five days.",
        **fields,
    }


def flow(tool=None):
    ask = {"id": "ask", "type": "collect_input", "input_prompt": "Which?", "input_key": "order"}
    last = {"type": "tool_call", "tool_name": tool} if tool else {"type": "end", "messages": "Bye"}
    return {
        "name": "Orders",
        "trigger": {"keywords": ["order"]},
        "steps": [{**ask, "next_step_id": "last"}, {"id": "last", **last}],
    }


def refusal(response, status, code):
    """The problem that the response must be."""
    assert response.status_code == status, response.content
    assert response["Content-Type"] == "application/problem+json"
    problem = response.json()
    assert (problem["status"], problem["code"]) == (status, code)
    assert problem["title"]
    assert problem["detail"]
    return problem


def invalid_paths(response):
    return [error["path"] for error in refusal(response, 400, "invalid")["errors"]]


def audit_log(organization):
    return list(AuditEntry.objects.of(organization.id).order_by("created_at"))


def generation(specialist):
    return Specialist.objects.of(specialist.organization_id).get(pk=specialist.pk).generation


def everything_stored():
    models = [m for app in ("skills", "executions") for m in apps.get_app_config(app).get_models()]
    return {model: list(model._base_manager.order_by("pk").values()) for model in models}
