"""The inbox of messages that no skill or article took."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.text import Truncator

from executions.admin.article_misses import query_naming
from executions.insights.dismissing import bring_back, dismiss
from executions.insights.misses import Group, groups_of, missed_texts
from executions.insights.replaying import MESSAGES_REPLAYED, TURNS_READ
from skills.actions.skills import create_skill
from skills.actions.teaching import teach
from skills.admin.base import SpecialistPage, named_skill, page
from skills.admin.new_skill import free_skill_slug
from skills.models import Skill
from skills.services import limits
from skills.services.errors import Invalid
from skills.services.text.normalising import bare

_GROUPS_PER_PAGE = 20
_SHOWN_PER_GROUP = 200
_NAME_CHARS = 60


@page("misses/", "misses")
class MissesPage(SpecialistPage):
    template = "executions/evidence/misses.html"

    def context(self) -> dict[str, Any]:
        dismissed = "dismissed" in self.request.GET
        groups = groups_of(self.specialist, timezone.now(), dismissed=dismissed)
        listed = self.paginate(groups, _GROUPS_PER_PAGE)
        current = self.specialist.skills.filter(archived_at=None).select_related("published")
        skills = {skill.slug: skill for skill in sorted(current, key=lambda skill: skill.name)}
        drafted = defaultdict(list)
        for skill in skills.values() if groups else ():
            published = skill.published.definition if skill.published else {}
            for example in _examples(skill.draft) - _examples(published):
                drafted[example].append(skill)
        return {
            "dismissed": dismissed,
            "listed": listed,
            "cards": [_card(group, skills, drafted) for group in listed],
            "skills": skills.values(),
            "has_articles": self.specialist.articles.exists(),
            "covers": {"turns": f"{TURNS_READ:,}", "messages": f"{MESSAGES_REPLAYED:,}"},
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        texts, here = self._ticked(), request.get_full_path()
        match request.POST.get("do"):
            case "add":
                skill = self._chosen_skill()
                teach(self.actor, skill, "examples", texts)
                done = f"Added to the draft of “{skill.name}”. Publish it to take these messages."
                return self.go_to(here, done)
            case "new":
                editor = self.url("editor", skill=self._new_skill(texts).slug)
                return self.go_to(editor, "The messages are its examples. Now say what it does.")
            case "new_article":
                return self.go_to(f"{self.url('article_from_misses')}?{query_naming(texts)}")
            case "add_to_article":
                return self.go_to(f"{self.url('choose_article')}?{query_naming(texts)}")
            case "dismiss":
                dismiss(self.actor, self.specialist, texts)
                return self.go_to(here, "Dismissed. You can bring them back from “Dismissed”.")
            case "bring_back":
                bring_back(self.actor, self.specialist, texts)
                return self.go_to(here, "They are back among the misses.")
        raise Invalid.at("", "Choose what to do with these messages.")

    def _ticked(self) -> list[str]:
        known = missed_texts(self.specialist, timezone.now())
        ticked = dict.fromkeys(self.request.POST.getlist("message"))
        if not ticked:
            raise Invalid.at("", "Tick at least one message.")
        if not ticked.keys() <= known.keys():
            raise Invalid.at("", "Some of these are no longer recent misses. Reload the page.")
        return [known[digest] for digest in ticked]

    def _chosen_skill(self) -> Skill:
        if not (name := self.request.POST.get("skill", "").replace("\0", "")):
            raise Invalid.at("", "Choose the skill to add them to.")
        return named_skill(self.specialist.skills.all(), name)

    def _new_skill(self, texts: list[str]) -> Skill:
        examples = [text.strip() for text in texts]
        if any(len(text) > limits.EXAMPLE_CHARS for text in examples):
            raise Invalid.at(
                "", f"An example may have at most {limits.EXAMPLE_CHARS:,} characters."
            )
        name = Truncator(" ".join(texts[0].split())).chars(_NAME_CHARS)
        draft = {"name": name, "trigger": {"examples": examples}, "instructions": ""}
        slug = free_skill_slug(self, name)
        return create_skill(self.actor, self.specialist, slug, draft, allow_errors=True)


def _card(
    group: Group, skills: dict[str, Skill], drafted: dict[str, list[Skill]]
) -> dict[str, Any]:
    awaiting = (skill for miss in group.misses for skill in drafted.get(bare(miss.text), ()))
    return {
        "count": group.count,
        "misses": group.misses[:_SHOWN_PER_GROUP],
        "more": len(group.misses[_SHOWN_PER_GROUP:]),
        "nearest": skills.get(group.nearest_skill or ""),
        "chosen": skills.get(group.chosen_skill or ""),
        "awaiting": list(dict.fromkeys(awaiting)),
    }


def _examples(definition: Any) -> set[str]:
    """A draft may hold anything."""
    match definition:
        case {"trigger": {"examples": list(examples)}}:
            return {bare(text) for text in examples if isinstance(text, str)}
    return set()
