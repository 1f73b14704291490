"""The audit log, in sentences."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from skills.admin.base import Page, page
from skills.editor.diff.naming import setting_name
from skills.models import ApiKey, AuditEntry, Skill, Specialist
from skills.models.tenancy import find
from skills.services.errors import NotFound

_TOOL_FIELDS = {"url": "address", "timeout_seconds": "seconds to wait"}
# What follows the actor's name. `@` is the subject, and braces name the entry's details.
SENTENCES = {
    "organization.create": "created the organization @",
    "organization.require_two_step": "required two-step sign-in for @",
    "organization.waive_two_step": "made two-step sign-in optional for @",
    "organization.export_history": "exported {what} of @ as CSV",
    "specialist.create": "created the specialist @",
    "specialist.update": "changed the settings of @: {changed}",
    "specialist.dismiss_misses": "dismissed {count} of the missed messages of @",
    "specialist.restore_misses": "brought back {count} of the missed messages of @",
    "specialist.force_import": "imported into @ in spite of the work in {names}",
    "specialist.export": "exported @ as {format}",
    "skill.create": "created the skill @",
    "skill.save_draft": "saved the draft of @",
    "skill.import": "imported a new draft of @",
    "skill.publish": "published version {version} of @",
    "skill.roll_back": "rolled @ back to version {version}",
    "skill.unpublish": "unpublished version {before} of @",
    "skill.enable": "switched @ on",
    "skill.disable": "switched @ off",
    "skill.archive": "archived @",
    "skill.restore": "restored @",
    "review.request": "asked for approval of @",
    "review.approve": "approved the change to @ that {requested_by} asked for",
    "review.reject": "rejected the change to @ that {requested_by} asked for",
    "review.withdraw": "withdrew the review of @",
    "run.abandon": "abandoned @ of {skill}",
    "thread.erase": "erased a conversation with @",
    "conversation.take": "took @",
    "conversation.take_over": "took @ from {agent}",
    "conversation.release": "released @ to the bot",
    "conversation.close": "closed @",
    "test.create": "saved the test @",
    "test.update": "changed the test @",
    "test.rename": "renamed the test “{before}” to @",
    "test.accept": "accepted the new behaviour in the test @",
    "test.delete": "deleted the test @",
    "test.override": "published to @ although that broke saved tests: {tests}",
    "article.create": "wrote the article @",
    "article.update": "changed the article @",
    "article.delete": "deleted the article @",
    "specialist.import_articles": (
        "imported articles into @: {created} new, {updated} changed, {deleted} removed"
    ),
    "tool.create": "created the tool @",
    "tool.update": "changed the tool @: {changed}",
    "tool.rotate_secret": "replaced the signing secret of the tool @",
    "tool.test": "made a test call of the tool @",
    "tool.delete": "deleted the tool @",
    "model.create": "connected the model @",
    "model.update": "changed the model @: {changed}",
    "model.test": "made a test call of the model @",
    "model.delete": "deleted the model @",
    "channel.create": "added the channel @",
    "channel.update": "changed the channel @: {changed}",
    "channel.delete": "deleted the channel @",
    "member.add": "added @ with the {role} role",
    "member.change_role": "changed the role of @ from {before} to {role}",
    "member.remove": "removed @ from the members",
    "member.change_password": "changed the password of @",
    "member.reset_password": "set a new password for @ with a reset link",
    "member.mail_reset": "e-mailed a reset link to @",
    "member.hand_out_reset": "got a link to reset the password of @",
    "member.clear_second_step": "cleared the second step of @",
    "member.rescue": "lifted the lock-outs of @ and made a reset link",
    "member.change_address": "changed the e-mail address of @",
    "member.remove_address": "removed the e-mail address of @",
    "invitation.create": "invited @ with the {role} role",
    "invitation.renew": "made a new link for the invitation of @",
    "invitation.revoke": "revoked the invitation of @",
    "invitation.accept": "joined with the {role} role, by the invitation of @ from {by}",
    "member.lock_out": "locked @ out after too many wrong passwords",
    "member.lock_out_codes": "locked @ out after too many wrong codes",
    "member.turn_on_two_step": "turned on two-step sign-in for @",
    "member.turn_off_two_step": "turned off two-step sign-in for @",
    "member.renew_recovery_codes": "made new recovery codes for @",
    "member.use_recovery_code": "used a recovery code to log in as @",
    "member.connect_sso": "connected @ to single sign-on",
    "member.disconnect_sso": "disconnected @ from single sign-on",
    "key.create": "created the API key @ with the {role} role",
    "key.revoke": "revoked the API key @",
}


@dataclass(frozen=True)
class Line:
    entry: AuditEntry
    opening: str
    subject: str
    closing: str
    url: str
    specialist: str
    subject_prefix: str  # if the subject is a key


@page("audit/", "audit")
class AuditPage(Page):
    template = "skills/settings/audit.html"
    section = "settings"

    def context(self) -> dict[str, Any]:
        query, entries = self.request.GET, self.rows(AuditEntry).order_by("-created_at", "id")
        if skill := self._chosen_skill():
            entries = entries.filter(subject_id=skill.id)
        if query.get("specialist"):
            entries = entries.filter(specialist=query["specialist"])
        if "drafts" not in query:
            entries = entries.exclude(action="skill.save_draft")
        listed = self.paginate(entries)
        specialists = list(self.rows(Specialist).order_by("name"))
        names = {each.slug: each.name for each in specialists}
        current = self.rows(Skill).filter(archived_at=None).select_related("specialist")
        subjects = {entry.subject_id for entry in listed}
        skills = current.in_bulk(subjects)
        keys = dict(self.rows(ApiKey).filter(pk__in=subjects).values_list("pk", "prefix"))
        return {
            "skill": skill,
            "specialists": specialists,
            "listed": listed,
            "lines": [
                self._line(each, skills.get(each.subject_id), names, keys.get(each.subject_id, ""))
                for each in listed
            ],
        }

    def _chosen_skill(self) -> Skill | None:
        if not (chosen := self.request.GET.get("skill")):
            return None
        try:
            return find(self.rows(Skill), id=UUID(chosen))
        except ValueError:
            raise NotFound("There is no such skill.") from None

    def _line(
        self, entry: AuditEntry, skill: Skill | None, names: dict[str, str], prefix: str
    ) -> Line:
        details = defaultdict(str, entry.details)
        changed = (_TOOL_FIELDS.get(key) or setting_name(key) for key in details["changed"])
        details["changed"] = ", ".join(changed).lower()
        sentence = SENTENCES.get(entry.action, "changed @")
        opening, closing = (part.format_map(details) for part in sentence.split("@"))
        subject, url = entry.subject, ""
        if skill:
            subject = skill.name
            url = self.url("versions", specialist=skill.specialist.slug, skill=skill.slug)
        specialist = names.get(entry.specialist, entry.specialist)
        return Line(entry, opening, subject, closing, url, specialist, prefix)
