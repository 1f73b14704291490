"""What an operator can ask of history, and the queries that answer it."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, TypeVar
from uuid import UUID

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Case, F, OuterRef, Prefetch, Q, QuerySet, Value, When
from django.http import QueryDict
from django.utils import timezone

from executions.admin.pagination import Paginator
from executions.admin.search import MOST_TERMS, in_reply, patterns_for
from executions.insights.misses import UNMATCHED
from executions.models import Execution, Thread, Turn
from executions.models.lookups import any_of
from skills.admin.forms import ActionForm
from skills.editor.narration import END_REASONS
from skills.models import Skill, Specialist, Version
from skills.services import limits

ModelType = TypeVar("ModelType", Execution, Turn)

STATUSES = {status.value: status.label.capitalize() for status in Execution.Status}
_OTHER_RUNS = Turn.other_executions.through.objects
_HAPPENINGS = {
    "handed_over": ("Handed over", Q(action=Turn.Action.TRANSFER)),
    "asked": ("Asked which skill", Q(routing=Turn.Routing.ASKED)),
    "replied": ("Skill Engine wrote a reply", Q(action=Turn.Action.REPLY)),
    "article": ("Answered from an article", ~Q(source_ids="")),
    "no_match": ("No skill matched", UNMATCHED),
}


def choice_field(label: str, anything: str, choices: dict[Any, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices={"": anything, **choices})


def day_field(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        widget=forms.DateInput({"type": "date"}),
        validators=[
            MinValueValidator(date(1970, 1, 1), "Choose a day in 1970 or later."),
            MaxValueValidator(date(2999, 12, 31), "Choose a day before the year 3000."),
        ],
    )


class HistoryFilters(ActionForm):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=limits.THREAD_NAME_CHARS,
        widget=forms.SearchInput({"dir": "auto", "placeholder": "A conversation, or words in it"}),
        help_text=(
            "Finds all the words, in any order, in a conversation’s name, the customer’s text and "
            f"the bot’s replies. Words in quotes, or more than {MOST_TERMS}, are one phrase."
        ),
    )
    specialist = forms.ChoiceField(required=False)
    since = day_field("From")
    until = day_field("To")
    skill = forms.ChoiceField(required=False)
    status = choice_field("Run’s status", "Any status", STATUSES)
    reason = choice_field("Why it ended", "Any reason", END_REASONS)

    def __init__(self, asked: QueryDict, organization_id: UUID) -> None:
        super().__init__(asked)
        self.organization_id = organization_id
        specialists = Specialist.objects.of(organization_id).only("slug", "name").order_by("name")
        self.specialists = {each.slug: each for each in specialists}
        self._offer("specialist", "All specialists", {s.slug: s.name for s in specialists})
        self.skills = Skill.objects.of(organization_id)
        # The skill that was asked for stays on offer when another specialist is chosen.
        offered = self.skills
        if chosen := self.specialists.get(asked.get("specialist", "")):
            offered = offered.filter(Q(specialist=chosen) | Q(slug=asked.get("skill", "")))
        self._offer("skill", "All skills", _names_by_slug(offered))

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "This is before the first day.")

    def paginator(self) -> Paginator[Any]:
        """The rows that the filters ask for, with what the list shows of them."""
        raise NotImplementedError

    def named_threads(self) -> QuerySet[Thread]:
        """Those whose whole name was searched for, which are found at once however old they are."""
        chosen = self.specialists.get(self.cleaned_data["specialist"])
        owners = [chosen] if chosen else list(self.specialists.values())
        threads = Thread.across_organizations.filter(specialist__in=owners)
        return threads.filter(name=self.cleaned_data["q"]).select_related("specialist")

    @cached_property
    def period(self) -> tuple[datetime, datetime]:
        """It ends now at the latest, so that new messages move nothing during an export."""
        since, until = self.cleaned_data["since"], self.cleaned_data["until"]
        end = start_of(until + timedelta(1)) if until else timezone.now()
        return start_of(since or date(1970, 1, 1)), min(end, timezone.now())

    def within_period(self, time_field: str) -> Q:
        return Q((f"{time_field}__gte", self.period[0]), (f"{time_field}__lt", self.period[1]))

    def _offer(self, name: str, anything: str, choices: dict[str, str]) -> None:
        self.fields[name] = choice_field(name.capitalize(), anything, choices)

    def _scope(self, model: type[ModelType]) -> QuerySet[ModelType]:
        # A specialist is this organization's. Naming both could put SQLite on the wider index.
        if specialist := self.specialists.get(self.cleaned_data["specialist"]):
            return model.across_organizations.filter(specialist=specialist)
        return model.objects.of(self.organization_id)

    def _skill_ids(self) -> list[UUID]:
        return list(
            self.skills.filter(slug=self.cleaned_data["skill"]).values_list("pk", flat=True)
        )

    def _outcome(self) -> Q:
        asked = {"status": self.cleaned_data["status"], "end_reason": self.cleaned_data["reason"]}
        return Q(**{column: value for column, value in asked.items() if value})


class RunFilters(HistoryFilters):
    def paginator(self) -> Paginator[Execution]:
        scope = self._scope(Execution)
        runs = scope.filter(self._outcome())
        if self.cleaned_data["skill"]:
            runs = runs.filter(skill__in=self._skill_ids())
        for pattern in patterns_for(self.cleaned_data["q"]):
            said = Turn.across_organizations.filter(_says(pattern), execution=OuterRef("pk"))
            passed = _OTHER_RUNS.filter(_says(pattern, "turn__"), execution=OuterRef("pk"))
            runs = runs.filter(_is_named(pattern) | any_of(said) | any_of(passed))
        versions = Prefetch("version", Version.across_organizations.only("number"))
        runs = runs.defer("state", "sealed", "collected_data").prefetch_related(versions)
        return Paginator(scope, _with_names(runs), "started_at", *self.period)


class ConversationFilters(HistoryFilters):
    happened = choice_field(
        "What happened", "Anything", {key: label for key, (label, _) in _HAPPENINGS.items()}
    )

    def paginator(self) -> Paginator[Turn]:
        """Of each conversation that meets every filter, the last turn that meets the first."""
        first, *others = self._conditions() or [Q()]
        scope = self._scope(Turn)
        in_thread = Turn.across_organizations.filter(
            self.within_period("created_at"), thread=OuterRef("thread")
        ).order_by("number")
        later = in_thread.filter(first, number__gt=OuterRef("number"))
        # A CASE fixes the order, so that a long thread is searched once and not for each turn.
        stands_for_thread = Case(
            *([When(~first, then=False)] if first else []),
            When(any_of(later), then=False),
            *(When(~any_of(in_thread.filter(other)), then=False) for other in others),
            default=True,
        )
        turns = scope.filter(stands_for_thread).defer("request", "response", "trace")
        return Paginator(scope, _with_names(turns), "created_at", *self.period)

    def _conditions(self) -> list[Q]:
        """Each may be met by another turn of the conversation."""
        asked = self.cleaned_data
        conditions = [_says(pattern) | _is_named(pattern) for pattern in patterns_for(asked["q"])]
        if asked["happened"]:
            conditions.append(_HAPPENINGS[asked["happened"]][1])
        if outcome := self._outcome():
            runs = Execution.across_organizations.filter(outcome)
            conditions.append(
                _touches(runs.filter(skill__in=self._skill_ids()) if asked["skill"] else runs)
            )
        elif asked["skill"]:
            ids = self._skill_ids()
            rendered = (Q(source_refs__contains=str(skill_id)) for skill_id in ids)
            ran = any_of(_OTHER_RUNS.filter(turn=OuterRef("pk"), execution__skill__in=ids))
            conditions.append(Q(Q(skill__in=ids), *rendered, ran, _connector=Q.OR))
        return conditions


def _names_by_slug(skills: QuerySet[Skill]) -> dict[str, str]:
    """In the order of the names. A name that several slugs have is told apart by the slug."""
    current_last = skills.order_by(F("archived_at").asc(nulls_last=True)).only("slug", "draft")
    names = {skill.slug: skill.name for skill in current_last.iterator()}
    uses = Counter(names.values())
    by_name = sorted(names.items(), key=lambda each: (each[1].casefold(), each[0]))
    return {slug: name if uses[name] == 1 else f"{name} ({slug})" for slug, name in by_name}


def _says(pattern: str, turn: str = "") -> Q:
    """`turn` leads from the rows that are filtered to their turn."""
    in_text = Q((f"{turn}text__regex", pattern))
    if '"' in pattern:  # it would match the end of the reply's JSON string
        return in_text
    return in_text | Q((f"{turn}response__regex", Value(in_reply(pattern))))


def _with_names(rows: QuerySet[ModelType]) -> QuerySet[ModelType]:
    threads = Prefetch("thread", Thread.across_organizations.only("name"))
    return rows.prefetch_related(threads, "specialist", "skill")


def _touches(runs: QuerySet[Execution]) -> Q:
    is_run = any_of(runs.filter(pk=OuterRef("execution")))
    return is_run | any_of(_OTHER_RUNS.filter(is_run, turn=OuterRef("pk")))


def _is_named(pattern: str) -> Q:
    return any_of(Thread.across_organizations.filter(pk=OuterRef("thread"), name__regex=pattern))


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))
