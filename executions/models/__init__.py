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

__all__ = [
    "OPEN",
    "Allowance",
    "Channel",
    "ChannelMessage",
    "Conversation",
    "Dismissal",
    "Erasure",
    "Execution",
    "MessageVector",
    "SentCall",
    "Thread",
    "Turn",
    "Waiter",
]
