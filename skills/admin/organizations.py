"""Organizations, who may act in them, and what they did."""

from django.contrib import admin

from skills.actions.keys import revoke_key
from skills.actions.members import remove_member
from skills.admin import forms
from skills.admin.base import ScopedAdmin, list_action
from skills.admin.sites import site
from skills.models import ApiKey, AuditEntry, Membership, Organization
from skills.roles import Ability


@admin.register(Organization, site=site)
class OrganizationAdmin(ScopedAdmin):
    list_display = fields = ("name", "slug", "created_at")
    ordering = ("name",)


@admin.register(Membership, site=site)
class MemberAdmin(ScopedAdmin):
    to_view = to_change = Ability.MANAGE
    add_form, edit_form = forms.NewMemberForm, forms.MemberForm
    actions = [list_action("remove", "Removed", remove_member)]
    list_display = ("user", "role", "organization", "created_at")
    list_filter = ("organization", "role")
    search_fields = ("user__username",)
    ordering = ("user__username",)
    fields = ("role", "organization", "created_at")


@admin.register(ApiKey, site=site)
class KeyAdmin(ScopedAdmin):
    to_view = to_change = Ability.MANAGE
    add_form = forms.NewKeyForm
    actions = [list_action("revoke", "Revoked", revoke_key)]
    list_display = fields = ("prefix", "name", "role", "organization", "created_at", "revoked_at")
    list_filter = ("organization", "role")
    search_fields = ("name", "prefix")
    ordering = ("-created_at",)


@admin.register(AuditEntry, site=site)
class AuditAdmin(ScopedAdmin):
    list_display = ("created_at", "actor", "action", "subject", "specialist", "organization")
    list_filter = ("organization",)
    search_fields = ("actor", "action", "subject")
    ordering = ("-created_at",)
    fields = (*list_display, "subject_id", "details")
