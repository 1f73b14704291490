"""Which articles have answered lately. The window is bounded, so a long history costs no more."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from executions.insights.replaying import TURNS_READ, turns_of
from skills.models import Specialist

DAYS = 30


@dataclass(frozen=True)
class ArticleUse:
    turn_ids: dict[str, list[UUID]]  # by article id, the latest first
    is_cut_short: bool  # the days had more answers than are read

    def of(self, article_id: UUID) -> list[UUID]:
        return self.turn_ids.get(str(article_id), [])

    @property
    def window(self) -> str:
        if self.is_cut_short:
            return f"the last {TURNS_READ:,} answers from articles"
        return f"the last {DAYS} days"


def recent_use(specialist: Specialist, now: datetime) -> ArticleUse:
    cited = turns_of(specialist).filter(created_at__gte=now - timedelta(DAYS))
    cited = cited.exclude(source_ids="").order_by("-created_at")
    latest = list(cited.values_list("id", "source_ids")[:TURNS_READ])
    turn_ids = defaultdict(list)
    for turn_id, source_ids in latest:
        for article_id in source_ids.split():
            turn_ids[article_id].append(turn_id)
    return ArticleUse(dict(turn_ids), len(latest) == TURNS_READ)
