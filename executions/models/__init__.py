from executions.models.allowances import Allowance
from executions.models.channels import Channel, ChannelMessage, Conversation
from executions.models.history import (
    OPEN,
    Dismissal,
    Erasure,
    Execution,
    MessageVector,
    SentCall,
    Thread,
    Turn,
    Waiter,
)
from executions.models.outcomes import CountingCursor, Episode, Recount, Tally

__all__ = [
    "OPEN",
    "Allowance",
    "Channel",
    "ChannelMessage",
    "Conversation",
    "CountingCursor",
    "Dismissal",
    "Episode",
    "Erasure",
    "Execution",
    "MessageVector",
    "Recount",
    "SentCall",
    "Tally",
    "Thread",
    "Turn",
    "Waiter",
]
