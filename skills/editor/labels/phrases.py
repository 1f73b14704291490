"""When each standard phrase is said."""

from dataclasses import replace

from skills.editor.labels.label import Label
from skills.services.flow.phrases import PhraseName


def _folded(heading: str, phrases: dict[PhraseName, Label]) -> dict[PhraseName, Label]:
    return {name: replace(label, fold=heading) for name, label in phrases.items()}


# fmt: off
PHRASES: dict[PhraseName, Label] = {
    "invalid_answer": Label("An answer was not understood"),
    "cancelled": Label("The customer cancelled"),
    "finished": Label("A flow ended with nothing to say"),
    "handing_over": Label("Handing over"),
    "apology": Label("A flow failed"),
    **_folded("Buttons", {
        "yes": Label("The word for yes", half=True),
        "no": Label("The word for no", half=True),
        "skip": Label("Skips a question", half=True),
        "none": Label("Declines the skills offered", half=True),
        "open_list": Label("Opens a list of choices on WhatsApp", half=True),
    }),
    **_folded("Small talk in a flow", {
        "greeting": Label("The customer says hello"),
        "thanks": Label("The customer says thanks"),
        "goodbye": Label("The customer says goodbye", "The open question follows."),
        "wait": Label("The customer asks for a moment"),
        "unanswered": Label("Nothing answers a side question"),
    }),
    **_folded("Offers", {
        "clarify": Label("Asking which skill is meant"),
        "offer_person": Label("Offering a person"),
        "no_person": Label("A person is asked for, but no rule hands over"),
        "offer_resume": Label("Offering to go back to a paused flow"),
        "offer_resume_titled": Label("Offering to go back to a paused flow that has a title"),
        "offer_declined": Label("An offer is declined"),
    }),
    **_folded("The engine's own replies", {
        "welcome": Label("The customer says hello outside a flow"),
        "farewell": Label("The customer says goodbye outside a flow"),
        "not_sure": Label("No answer and no article fits"),
        "near_skills": Label("Offering the nearest skills after that"),
        "source": Label("Naming the article that a reply is from"),
        "confirm_tool": Label("Asking before the model's tool changes something"),
        "tool_done": Label("That tool has acted, and the model cannot say so"),
        "tool_declined": Label("The customer says no to that tool"),
    }),
    **_folded("Outside opening hours, on a channel", {
        "away_until": Label("Saying when someone will be there"),
        "away": Label("No opening is in sight"),
    }),
    **_folded("Values and corrections", {
        "noted": Label("Values were taken without asking"),
        "confirm": Label("Confirming such values before a tool acts"),
        "which_question": Label("A value fits several questions"),
        "remembered": Label("Offering an earlier answer"),
        "what_to_change": Label("Asking what to change"),
        "cannot_change": Label("An answer may not be corrected"),
        "too_late": Label("A correction comes after a tool has acted"),
        "already_done": Label("A flow is cancelled after a tool has acted"),
    }),
    **_folded("Answers that cannot be used", {
        "half_of_day": Label("A time could be before or after noon"),
        "between": Label("An answer is outside its two limits"),
        "from": Label("An answer is below its only limit"),
        "up_to": Label("An answer is above its only limit"),
        "old_button": Label("A button was pressed after its flow had ended"),
        "stray_secret": Label("A secret came late, or twice"),
    }),
}
# fmt: on
