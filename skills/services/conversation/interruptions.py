"""A message in a flow that is for something else: a side question, a digression, or a person."""

from dataclasses import replace

from skills.services import routing
from skills.services.answers.tokens import is_question, words_of
from skills.services.catalog import Catalog
from skills.services.conversation import flow_moves, stack, starting
from skills.services.flow.inputs import Stop
from skills.services.flow.questions import Question
from skills.services.flow.run import Run
from skills.services.outcome import Outcome
from skills.services.routing import Route
from skills.services.rules.escalation import escalate
from skills.services.text.normalising import bare
from skills.services.understanding import Reading
from skills.services.understanding.openers import is_command, opens_a_request

# A short statement that is mostly keywords is a request and no answer.
_WORDS_OF_A_COMMAND, _SHARE_IN_KEYWORDS = 4, 0.6


def escalating(outcome: Outcome, run: Run) -> Outcome | None:
    """The turn, if a rule of the specialist, the run or one of its callers fires."""
    skills = [each.skill for each in reversed(stack.chain_of(outcome, run))]
    fired = escalate([None, *skills], outcome.turn_context, run, move=outcome.move)
    return stack.advance(outcome.with_events(*fired), run, Stop("escalated")) if fired else None


def with_aside(catalog: Catalog, outcome: Outcome, run: Run, reading: Reading) -> Outcome:
    """A question that came with an answer goes to guidance, while the flow moves on."""
    if not reading.aside:
        return outcome
    found = route(catalog, starting.reading(outcome, text=reading.aside), run)
    if found.destination == "generate" and (found.skills or found.outcome.passages):
        return starting.as_sent(routing.guide(catalog, found), outcome)
    return outcome.saying("unanswered")


def route(catalog: Catalog, outcome: Outcome, run: Run) -> Route:
    """Naming the flow that called this one asks for nothing else."""
    found = routing.route(catalog, outcome, run)
    callers = {each.skill.id for each in stack.chain_of(outcome, run)}
    is_own = found.destination == "flow" and found.skills[0].id in callers
    return Route("generate", [], found.outcome) if is_own else found


def flow_named(catalog: Catalog, outcome: Outcome, run: Run, question: Question) -> Route | None:
    """Another flow that a message with a value in it asks for: "a flight on Friday".

    A keyword that the question itself uses, as "my order" does "order", asks for nothing.
    """
    text = outcome.turn_context.message.text
    if not (question.step.interruptible and catalog.matcher.match(text, None)):
        return None
    found = route(_by_keywords(catalog), outcome, run)
    if not (found.destination == "flow" and found.is_clear):
        return None
    asked = set(words_of(f"{question.prompt} {question.label} {question.step.input_key}"))
    own_words = (words_of(hit)[-1:] for hit in found.outcome.matches[0].hits)
    return found if any(asked.isdisjoint(words) for words in own_words) else None


def clear_request(catalog: Catalog, outcome: Outcome, run: Run) -> Route | None:
    """At a question that takes any text. A statement is matched by its keywords alone."""
    message = outcome.turn_context.message
    is_request = bool(message.intent) or opens_a_request(message.text)
    if not is_request and len(message.text.split()) > _WORDS_OF_A_COMMAND:
        return None
    found = route(catalog if is_request else _by_keywords(catalog), outcome, run)
    if is_question(message.text) and is_for_an_article(found):
        return found
    if not (found.skills and found.is_clear):
        return None
    hits = found.outcome.matches[0].hits
    is_keywords = sum(map(len, hits)) >= _SHARE_IN_KEYWORDS * len(bare(message.text))
    is_order = is_keywords or any(is_command(message.text, hit) for hit in hits)
    return found if is_request or is_order else None


def is_for_an_article(found: Route) -> bool:
    """Whether it is a side question that no skill takes, and an article answers."""
    text = found.outcome.turn_context.message.text
    return not found.skills and bool(found.outcome.passages) and opens_a_request(text)


def follow(catalog: Catalog, found: Route, run: Run) -> Outcome:
    if found.destination != "generate":
        return starting.follow(catalog, found, run)
    outcome, turn_context = found.outcome, found.outcome.turn_context
    if not flow_moves.is_stuck(outcome, run):
        prompt = turn_context.fill(run.question.input_prompt, run) if run.question else ""
        asked = run.follow_up["text"] if run.follow_up else prompt
        outcome = routing.guide(catalog, found, asked)
    return flow_moves.detour(outcome, run, "side_question")


def _by_keywords(catalog: Catalog) -> Catalog:
    return replace(catalog, meaning=None, knowledge=None)
