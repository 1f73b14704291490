"""What a channel's customers wrote and were sent, and what must hold of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from benchmarks.faults import flows
from benchmarks.faults.ledger import Ledger

MESSAGES = "messages acknowledged"
REPEATS = "earlier webhooks sent again"
TWINS = "one webhook sent twice at once"
KILLS = "kills of one worker"
KILLS_IN_A_SEND = "kills of every worker, after the receiver had taken a reply"
CRASHES = "database crashes"
OUTAGES = "outages of the receiver"
REFUSED = "sends that the receiver refused"
UNANSWERED = "webhooks that failed, and were sent again"
REPEATED_REPLIES = "replies that came again"
REQUIRED = (REPEATS, TWINS, KILLS, KILLS_IN_A_SEND, CRASHES, OUTAGES, REFUSED)


@dataclass(frozen=True)
class Said:
    text: str
    at: float


@dataclass
class ChannelLedger(Ledger):
    """By customer: each message's id and text, and what the receiver took."""

    written: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    replies: dict[str, list[Said]] = field(default_factory=lambda: defaultdict(list))
    kills: list[tuple[float, float]] = field(default_factory=list)  # from when, until when
    unsettled: int = 0  # stored messages that still wait, or that have failed

    @property
    def messages(self) -> int:
        return sum(map(len, list(self.written.values())))

    @property
    def answered(self) -> int:
        return sum(len({each.text for each in said}) for said in list(self.replies.values()))


def taken_once(ledger: ChannelLedger) -> Iterator[str]:
    taken = defaultdict(list)
    for turn in ledger.turns:
        taken[turn.thread.rpartition(":")[2]].append(turn.message_id)
    for customer, written in ledger.written.items():
        if taken[customer] != [id_ for id_, _ in written]:
            yield f"{customer} wrote {written}, and had the turns {taken[customer]}."


def answered_in_order(ledger: ChannelLedger) -> Iterator[str]:
    for customer, written in ledger.written.items():
        got = [text for text, _ in groupby(each.text for each in ledger.replies[customer])]
        if got != [flows.echo_of(text) for _, text in written]:
            yield f"{customer} wrote {written}, and got {got}."


def repeated_only_for_kills(ledger: ChannelLedger) -> Iterator[str]:
    for customer, said in ledger.replies.items():
        unused = list(ledger.kills)
        for first, again in pairwise(said):
            if first.text != again.text:
                continue
            kills = (each for each in unused if first.at <= each[1] and each[0] <= again.at)
            if kill := next(kills, None):
                unused.remove(kill)
            else:
                yield f"{customer} got {first.text!r} again, with no kill to explain it."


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
    "A reply repeats at most once for each kill or crash": repeated_only_for_kills,
    "A message calls its tool under one call id": one_call_id,
    "No message or thread is left waiting": nothing_left,
}


def violations(ledger: ChannelLedger) -> dict[str, list[str]]:
    return {title: list(check(ledger)) for title, check in CHECKS.items()}


def figures(ledger: ChannelLedger) -> dict[str, int]:
    return {
        MESSAGES: ledger.messages,
        **{deed: ledger.counts[deed] for deed in (*REQUIRED, UNANSWERED)},
        "tool calls": len(ledger.calls),
        REPEATED_REPLIES: sum(map(len, ledger.replies.values())) - ledger.answered,
    }


def shortfalls(ledger: ChannelLedger, messages: int) -> list[str]:
    found = figures(ledger)
    wanted = {MESSAGES: messages} | dict.fromkeys([*REQUIRED, REPEATED_REPLIES], 1)
    return [f"Too few {name}: {found[name]}." for name in wanted if found[name] < wanted[name]]
