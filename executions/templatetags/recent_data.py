"""Gives the editor, which knows nothing of history, the data that came with recent messages."""

from django import template
from django.utils.html import json_script

from executions.insights.recent_data import recent_shapes
from skills.editor.known_data import field_of
from skills.models import Specialist

register = template.Library()


@register.simple_tag
def recent_data(specialist: Specialist) -> str:
    shapes = recent_shapes(specialist).items()
    fields = [field_of(*each) for root, shape in shapes for each in list(shape.walk(root))[1:]]
    return json_script(fields, "recent-data")
