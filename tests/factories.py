import factory
from django.contrib.auth.models import User

from skills.models import Membership, Organization, Specialist

PASSWORD = "correct horse battery"


class TenantFactory(factory.django.DjangoModelFactory):
    @classmethod
    def _get_manager(cls, model_class):
        return model_class.across_organizations


class OrganizationFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Organization

    slug = factory.Sequence(lambda n: f"org-{n}")
    name = factory.SelfAttribute("slug")


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda n: f"user-{n}")
    password = factory.django.Password(PASSWORD)


class MembershipFactory(TenantFactory):
    class Meta:
        model = Membership

    organization = factory.SubFactory(OrganizationFactory)
    user = factory.SubFactory(UserFactory)
    role = "member"


class SpecialistFactory(TenantFactory):
    class Meta:
        model = Specialist

    organization = factory.SubFactory(OrganizationFactory)
    slug = factory.Sequence(lambda n: f"specialist-{n}")
    name = factory.SelfAttribute("slug")
    stored_settings = factory.Dict({"region": "US", "time_zone": "UTC"})
