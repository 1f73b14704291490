"""The inbox of messages that no skill or article took."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.text import Truncator

from executions.admin.article_misses import query_naming
from executions.insights.dismissing import bring_back, dismiss
from executions.insights.misses import Group, groups_of, kept_out_by_conditions, missed_texts
from executions.insights.replaying import MESSAGES_REPLAYED, TURNS_READ
from skills.actions.skills import create_skill
from skills.actions.teaching import teach, why_examples_are_idle, why_no_example
from skills.admin.base import SpecialistPage, named_skill, page
from skills.admin.new_skill import free_skill_slug
from skills.models import Skill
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
                return self.go_to(here, self._add(self._chosen_skill(), texts))
            case "new":
                editor = self.url("editor", skill=self._new_skill(self._fit_examples(texts)).slug)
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

    def _add(self, skill: Skill, texts: list[str]) -> str:
        examples = self._fit_examples(texts)
        skill = teach(self.actor, skill, "examples", examples)
        obstacle = why_examples_are_idle(skill)
        if not obstacle and (kept := kept_out_by_conditions(skill, examples, timezone.now())):
            obstacle = f"Its conditions do not hold for {kept} of them, so it will not take those."
        return f"Added to the draft of “{skill.name}”. {obstacle or 'Publish it to use them.'}"

    def _fit_examples(self, texts: list[str]) -> list[str]:
        """The others are left out, with a warning, so that they hold up no group."""
        examples = [text.strip() for text in texts if not why_no_example(text)]
        reasons = ", or ".join(sorted(set(filter(None, map(why_no_example, texts)))))
        if not examples:
            raise Invalid.at("", f"None of these can be an example: {reasons}.")
        if left := len(texts) - len(examples):
            messages.warning(self.request, f"Left out {left} of the messages: {reasons}.")
        return examples

    def _chosen_skill(self) -> Skill:
        if not (name := self.request.POST.get("skill", "").replace("\0", "")):
            raise Invalid.at("", "Choose the skill to add them to.")
        return named_skill(self.specialist.skills.all(), name)

    def _new_skill(self, examples: list[str]) -> Skill:
        name = Truncator(" ".join(examples[0].split())).chars(_NAME_CHARS)
        draft = {"name": name, "trigger": {"examples": examples}, "instructions": ""}
        slug = free_skill_slug(self, name)
        return create_skill(self.actor, self.specialist, slug, draft, allow_errors=True)


def _card(
    group: Group, skills: dict[str, Skill], drafted: dict[str, list[Skill]]
) -> dict[str, Any]:
    awaiting = (skill for miss in group.misses for skill in drafted.get(bare(miss.text), ()))
    shown = group.misses[:_SHOWN_PER_GROUP]
    unmet = {slug for miss in shown for slug in miss.unmet}
    return {
        "count": group.count,
        "misses": [vars(miss) | {"unfit": why_no_example(miss.text)} for miss in shown],
        "can_teach": not all(why_no_example(miss.text) for miss in shown),
        "kept_out": [skills[slug] for slug in sorted(unmet & skills.keys())],
        "more": len(group.misses[_SHOWN_PER_GROUP:]),
        "nearest": skills.get(group.suggested_skill or ""),
        "chosen": skills.get(group.chosen_skill or ""),
        "awaiting": list(dict.fromkeys(awaiting)),
    }


def _examples(definition: Any) -> set[str]:
    """A draft may hold anything."""
    match definition:
        case {"trigger": {"examples": list(examples)}}:
            return {bare(text) for text in examples if isinstance(text, str)}
    return set()
