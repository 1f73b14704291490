"""The runtime and history routes, below an organization's address."""

from executions.api import (
    channels,
    erasing,
    explaining,
    guidance,
    history,
    impact,
    inbox,
    misses,
    outcomes,
    runtime,
)
from skills.api.base import route

_SPECIALIST = "specialists/<slug:specialist>/"
_CONVERSATION = "conversations/<uuid:conversation>/"

urlpatterns = [
    *route(f"{_SPECIALIST}messages/", runtime.MessagesView, "api-messages"),
    *route(f"{_SPECIALIST}start/", runtime.StartView, "api-start"),
    *route(f"{_SPECIALIST}hand-over/", runtime.HandOverView, "api-hand-over"),
    *route(f"{_SPECIALIST}call-tool/", guidance.CallToolView, "api-call-tool"),
    *route(f"{_SPECIALIST}check-reply/", guidance.CheckReplyView, "api-check-reply"),
    *route(f"{_SPECIALIST}evaluate/", runtime.EvaluateView, "api-evaluate"),
    *route(f"{_SPECIALIST}abandon/", runtime.AbandonView, "api-abandon"),
    *route(f"{_SPECIALIST}erase/", erasing.EraseView, "api-erase"),
    *route(f"{_SPECIALIST}skills/<slug:slug>/impact/", impact.ImpactView, "api-impact"),
    *route(
        f"{_SPECIALIST}reviews/<uuid:review>/impact/", impact.ReviewImpactView, "api-review-impact"
    ),
    *route(f"{_SPECIALIST}misses/", misses.MissesView, "api-misses"),
    *route(f"{_SPECIALIST}outcomes/", outcomes.OutcomesView, "api-outcomes"),
    *route(f"{_SPECIALIST}channels/", channels.ChannelsView, "api-channels"),
    *route(f"{_SPECIALIST}channels/<uuid:channel>/", channels.OneChannelView, "api-channel"),
    *route("executions/", history.ExecutionsView, "api-executions"),
    *route("executions/<uuid:id>/", history.OneExecutionView, "api-execution"),
    *route("turns/<uuid:id>/explain/", explaining.ExplainView, "api-explain"),
    *route("turns/", history.TurnsView, "api-turns"),
    *route("conversations/", inbox.ConversationsView, "api-conversations"),
    *route(_CONVERSATION, inbox.ConversationView, "api-conversation"),
    *route(f"{_CONVERSATION}messages/", inbox.ConversationMessagesView, "api-inbox-messages"),
    *route(f"{_CONVERSATION}take/", inbox.TakeView, "api-take"),
    *route(f"{_CONVERSATION}release/", inbox.ReleaseView, "api-release"),
    *route(f"{_CONVERSATION}close/", inbox.CloseView, "api-close"),
    *route(f"{_CONVERSATION}reply/", inbox.ReplyView, "api-reply"),
]
