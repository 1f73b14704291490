"""What a specialist's `hand_over_tool` must be able to take, and whether its calls are failing."""

from django.db.models import QuerySet

from skills.models import Job, Specialist, Tool

JOB = "hand_over_tool"
ARGUMENTS = ("thread", "transfer", "collected_data", "messages", "url")


def hand_over_fault(tool: Tool) -> str | None:
    """Why every hand-over's call of this tool would fail, if it would."""
    if tool.takes_query:
        return f"A hand-over is too long for a {tool.method}'s address. Use POST, PUT or PATCH."
    required = (tool.parameters or {}).get("required", [])
    if lacking := [name for name in required if name not in ARGUMENTS]:
        return (
            f'The tool requires "{lacking[0]}", but a hand-over gives only {", ".join(ARGUMENTS)}.'
        )
    return None


def failing_hand_overs(specialist: Specialist) -> QuerySet[Job]:
    jobs = Job.objects.filter(kind=JOB, specialist=specialist)
    return jobs.exclude(error="").order_by("-failed_at")
