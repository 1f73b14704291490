from skills.models.article import Article, StoredIndex
from skills.models.audit import AuditEntry
from skills.models.checklist import Checklist
from skills.models.evidence import LivePeriod, SavedTest
from skills.models.installation import Installation
from skills.models.item_ids import ItemIds
from skills.models.job import Job
from skills.models.links import AddressConfirmation, Invitation, PasswordReset
from skills.models.meaning import StoredFit, StoredVector
from skills.models.model_connection import ModelConnection, ModelUsage
from skills.models.organization import ApiKey, Membership, Organization
from skills.models.review import Review
from skills.models.skill import Skill, Version
from skills.models.specialist import Specialist
from skills.models.submission import Submission
from skills.models.tool import Tool

__all__ = [
    "AddressConfirmation",
    "ApiKey",
    "Article",
    "AuditEntry",
    "Checklist",
    "Installation",
    "Invitation",
    "ItemIds",
    "Job",
    "LivePeriod",
    "Membership",
    "ModelConnection",
    "ModelUsage",
    "Organization",
    "PasswordReset",
    "Review",
    "SavedTest",
    "Skill",
    "Specialist",
    "StoredFit",
    "StoredIndex",
    "StoredVector",
    "Submission",
    "Tool",
    "Version",
]
