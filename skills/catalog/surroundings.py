"""A specialist's tools and live flows, as the checks and the editor take them."""

from skills.models import Specialist, Tool
from skills.services.catalog import Catalog
from skills.services.flow.tool_calls import BoundTool
from skills.services.shapes.shape import Shape
from skills.services.shapes.sources import Surroundings
from skills.tools.request import PLACEHOLDER


def bound(tool: Tool) -> BoundTool:
    return BoundTool(
        tool.name,
        tool.description,
        tool.parameters,
        tool.is_repeatable,
        tool.takes_query,
        tool.read_only,
        tuple(PLACEHOLDER.findall(tool.url)),
    )


def surroundings_of(specialist: Specialist, catalog: Catalog | None = None) -> Surroundings:
    """Without a catalog it knows no flows, and may be read inside a write transaction."""
    settings = specialist.settings
    tools = list(Tool.objects.of(specialist.organization_id).filter(name__in=settings.tools))
    live = catalog.skills.values() if catalog else ()
    return Surroundings(
        tools={tool.name: bound(tool) for tool in tools},
        answers={tool.name: Shape.read(tool.answer_shape) for tool in tools},
        flows={skill.slug: skill.definition for skill in live if skill.definition.steps},
        language=settings.default_language,
    )
