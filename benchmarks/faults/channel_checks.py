"""What a channel's customers wrote and were sent, and what must hold of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from benchmarks.faults import booking_checks, flows, read_only
from benchmarks.faults.ledger import Ledger

MESSAGES = "messages acknowledged"
REPEATS = "earlier webhooks sent again"
TWINS = "one webhook sent twice at once"
KILLS = "kills of one worker"
KILLS_IN_A_MODEL_CALL = "kills of a worker during its model call"
KILLS_IN_A_SEND = "kills of every worker, after the receiver had taken a reply"
CRASHES = "database crashes"
OUTAGES = "outages of the receiver"
REFUSED = "sends that the receiver refused"
UNANSWERED = "webhooks that failed, and were sent again"
REPEATED_REPLIES = "replies that came again"
REQUIRED = (
    REPEATS,
    TWINS,
    KILLS,
    KILLS_IN_A_MODEL_CALL,
    KILLS_IN_A_SEND,
    CRASHES,
    OUTAGES,
    REFUSED,
)


@dataclass(frozen=True)
class Said:
    text: str
    at: float


@dataclass
class ChannelLedger(Ledger):
    """By customer: each message's id and text, and what the receiver took."""

    written: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    replies: dict[str, list[Said]] = field(default_factory=lambda: defaultdict(list))
    message_ids: list[str] = field(default_factory=list)  # all customers', for a quick count
    answered: int = 0  # replies, without their repeats
    unsettled: int = 0  # stored messages that still wait, or that have failed

    @property
    def messages(self) -> int:
        return len(self.message_ids)


def taken_once(ledger: ChannelLedger) -> Iterator[str]:
    taken = defaultdict(list)
    for turn in ledger.turns:
        taken[turn.thread.rpartition(":")[2]].append(turn.message_id)
    for customer, written in ledger.written.items():
        if taken[customer] != [id_ for id_, _ in written]:
            yield f"{customer} wrote {written}, and had the turns {taken[customer]}."


def answered_in_order(ledger: ChannelLedger) -> Iterator[str]:
    """A booking's stored replies are checked against its script."""
    stored = {
        t.message_id: t.response["reply"] for t in ledger.turns if t.message_id in ledger.cues
    }
    for customer, written in ledger.written.items():
        got = [text for text, _ in groupby(each.text for each in ledger.replies[customer])]
        if got != [stored.get(id_, flows.echo_of(text)) for id_, text in written]:
            yield f"{customer} wrote {written}, and got {got}."


def repeated_only_for_kills(ledger: ChannelLedger) -> Iterator[str]:
    for customer, said in ledger.replies.items():
        for text, copies in groupby(said, lambda each: each.text):
            if ledger.unexplained(each.at for each in copies):
                yield f"{customer} got {text!r} again, with no fault to explain it."


def one_call_id(ledger: ChannelLedger) -> Iterator[str]:
    for visit, count in Counter(call.visit for call in set(ledger.calls)).items():
        if count > 1:
            yield f"{visit!r} called the tool under {count} ids."


def nothing_left(ledger: ChannelLedger) -> Iterator[str]:
    if ledger.unsettled:
        yield f"{ledger.unsettled} messages still wait, or have failed."
    yield from (f"{thread} is still held." for thread in ledger.held_threads)


CHECKS: dict[str, Callable[[ChannelLedger], Iterator[str]]] = {
    "Every message has one turn, in the order it was written": taken_once,
    "Every message's reply arrives, in order": answered_in_order,
    "A reply repeats at most once for each fault": repeated_only_for_kills,
    "A message calls its tool under one call id": one_call_id,
    "No message or thread is left waiting": nothing_left,
    **booking_checks.CHECKS,
    read_only.TITLE: read_only.refused_and_recovered,
}


def violations(ledger: ChannelLedger) -> dict[str, list[str]]:
    return {title: list(check(ledger)) for title, check in CHECKS.items()}


def figures(ledger: ChannelLedger) -> dict[str, int]:
    return {
        MESSAGES: ledger.messages,
        **booking_checks.figures(ledger),
        **{deed: ledger.counts[deed] for deed in (*REQUIRED, read_only.SPELLS, UNANSWERED)},
        "tool calls": len(ledger.calls),
        REPEATED_REPLIES: sum(map(len, ledger.replies.values())) - ledger.answered,
    }


def shortfalls(ledger: ChannelLedger, messages: int) -> list[str]:
    found = figures(ledger)
    required = [*REQUIRED, REPEATED_REPLIES, *booking_checks.REQUIRED, *read_only.required(ledger)]
    wanted = {MESSAGES: messages} | dict.fromkeys(required, 1)
    return [f"Too few {name}: {found[name]}." for name in wanted if found[name] < wanted[name]]
