"""Learning what a tool answers, so that the editor can offer its fields."""

from skills.models import Tool
from skills.roles import Ability, Actor
from skills.services.flow.tool_calls import ToolResult
from skills.services.shapes.shape import Shape, shape_of, updated


def learn_answer(actor: Actor, name: str, result: ToolResult) -> None:
    """Keeps the names and kinds of its fields, and none of its values. Nothing live changes."""
    actor.require(Ability.AUTHOR)
    rows = Tool.objects.of(actor.organization_id).filter(name=name)
    if result.ok and result.body not in (None, "", {}):
        known = Shape.read(rows.values_list("answer_shape", flat=True).first())
        rows.update(answer_shape=updated(known, shape_of(result.body)).stored())
