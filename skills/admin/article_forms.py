"""The form in which an article is written."""

from typing import Any

from django import forms

from skills.admin.forms import ActionForm
from skills.models import Article
from skills.services import limits
from skills.services.knowledge.article import ArticleSpec
from skills.services.text.language import LANGUAGE_NAMES
from skills.services.text.normalising import trim
from skills.services.validation.parsing import parse

_SHOWN_CHARS = 40  # of a line that is too long


class ArticleForm(ActionForm):
    """No field has a `maxlength`, at which a browser would cut pasted text short without a word."""

    use_required_attribute = False

    title = forms.CharField(
        help_text="Word it as a customer would ask. Customers see it as the answer’s source."
    )
    text = forms.CharField(
        widget=forms.Textarea({"rows": 14}),
        help_text="Write it for customers, who may get it word for word. In a long article, "
        "start each topic with a line such as “## Returning a gift”. Markdown is welcome.",
    )
    questions = forms.CharField(
        label="Other ways to ask",
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="One on each line. They help to find the article, and customers never see them.",
    )
    url = forms.CharField(
        label="Link",
        required=False,
        widget=forms.TextInput({"inputmode": "url", "placeholder": "https://", "dir": "ltr"}),
        help_text="Optional. Where customers can read the article.",
    )
    language = forms.CharField(
        required=False, widget=forms.Select, help_text="It chooses among translations."
    )
    enabled = forms.BooleanField(label="Answer customers from this article", required=False)
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, typed: Any, initial: dict[str, Any], spoken: list[str]) -> None:
        super().__init__(typed, initial=initial)
        tags = {*LANGUAGE_NAMES, *spoken, self["language"].value() or ""} - {""}
        named = sorted(((tag, LANGUAGE_NAMES.get(tag, tag)) for tag in tags), key=lambda it: it[1])
        self.fields["language"].widget.choices = [("", "Tell from the text"), *named]

    def clean_text(self) -> str:
        return str(self.cleaned_data["text"]).replace("\r\n", "\n")

    def clean_questions(self) -> list[str]:
        typed = self.cleaned_data["questions"].splitlines()
        lines = list(dict.fromkeys(filter(None, map(trim, typed))))
        if len(lines) > limits.QUESTIONS_PER_ARTICLE:
            most = limits.QUESTIONS_PER_ARTICLE
            raise forms.ValidationError(f"Keep at most {most} lines. There are {len(lines):,}.")
        for line in lines:
            if len(line) > limits.ARTICLE_TITLE_CHARS:
                raise forms.ValidationError(
                    f"Shorten “{line[:_SHOWN_CHARS]}…” to {limits.ARTICLE_TITLE_CHARS} characters."
                )
        return lines

    def spec(self) -> ArticleSpec:
        written = {name: self.cleaned_data[name] for name in ArticleSpec.model_fields}
        return parse(ArticleSpec, written | {"language": written["language"] or None})

    def differences_from(self, article: Article) -> list[tuple[str, str]]:
        """The label and the saved value of each field in which something else was typed."""
        typed, saved = self.spec(), as_typed(article)
        shown = saved | {
            "language": LANGUAGE_NAMES.get(article.language, article.language),
            "enabled": "Yes" if article.enabled else "No",
        }
        return [
            (str(self[name].label), shown[name])
            for name, value in typed
            if (value or None) != (getattr(article, name) or None)
        ]


def as_typed(article: Article) -> dict[str, Any]:
    values = {name: getattr(article, name) for name in ArticleForm.base_fields}
    return values | {"questions": "\n".join(article.questions)}
