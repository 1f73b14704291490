"""A form that has a `{% submission_field %}` acts once, however often it is sent.

The first request claims the submission in the database. Any other, on whichever worker, waits for
the first one's answer and is given the same, with its notices and any secret that it was to show.
"""

import base64
import hmac
import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, Self

from cryptography.fernet import Fernet
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from pydantic import BaseModel

from skills.models import Submission
from skills.models.plain_sql import release_connection

FIELD = "submission"

_REMEMBERED_FOR = timedelta(days=1)
_PATIENCE_SECONDS = 20
_PAUSE_SECONDS = 0.05
_UNANSWERED = "This was sent already, and has not finished. Reload the page to see if it was done."

View = Callable[..., Any]


class Answer(BaseModel):
    """All that a view leaves for the browser."""

    status: int
    headers: dict[str, str]
    content: str
    notices: list[tuple[int, str]]
    session: dict[str, Any]  # what the view added to it

    @classmethod
    def of(
        cls, request: HttpRequest, response: HttpResponse, session_before: dict[str, Any]
    ) -> Self:
        return cls(
            status=response.status_code,
            headers=dict(response.headers),
            content=response.content.decode(),
            notices=[(each.level, each.message) for each in messages.get_messages(request)],
            session={k: v for k, v in request.session.items() if session_before.get(k) != v},
        )

    def give(self, request: HttpRequest) -> HttpResponse:
        list(messages.get_messages(request))  # drops them: the first click's may have arrived
        for level, text in self.notices:
            messages.add_message(request, level, text)
        if self.session:  # or a login that the view has ended would be saved, which fails
            request.session.update(self.session)
        if location := self.headers.get("Location"):
            return HttpResponseRedirect(location)
        return HttpResponse(self.content, status=self.status, headers=self.headers)


def once(view: View) -> View:
    @wraps(view)
    def serve(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not request.POST.get(FIELD):
            return view(request, *args, **kwargs)
        digest = _derive(request, "digest").hex()
        # Under a key that only the form gives, so the database holds no readable new API key.
        cipher = Fernet(base64.urlsafe_b64encode(_derive(request, "key")))
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            submission, is_first = Submission.objects.get_or_create(digest=digest)
            if is_first:
                return _act(request, lambda: view(request, *args, **kwargs), submission, cipher)
            if submission.sealed_answer:
                answer = Answer.model_validate_json(cipher.decrypt(submission.sealed_answer))
                return answer.give(request)
            release_connection()
            time.sleep(_PAUSE_SECONDS)
        return _unanswered(request)

    return serve


def drop_old_submissions() -> None:
    Submission.objects.filter(created_at__lt=timezone.now() - _REMEMBERED_FOR).delete()


def _act(
    request: HttpRequest, view: Callable[[], HttpResponse], submission: Submission, cipher: Fernet
) -> HttpResponse:
    """A submission that is refused or fails is given up, so that it can be sent again."""
    session_before = dict(request.session)
    try:
        response = view()
    except Exception:
        submission.delete()
        raise
    if response.status_code >= 400:
        submission.delete()
        return response
    answer = Answer.of(request, response, session_before)
    submission.sealed_answer = cipher.encrypt(answer.model_dump_json().encode()).decode()
    submission.save()
    return answer.give(request)


def _derive(request: HttpRequest, purpose: str) -> bytes:
    """From all that was typed too, since a form that is changed and sent again asks for more."""
    fields = sorted(field for field in request.POST.lists() if field[0] != "csrfmiddlewaretoken")
    sent = repr((purpose, request.user.pk, request.path, fields))
    return hmac.digest(request.POST[FIELD].encode(), sent.encode(), "sha256")


def _unanswered(request: HttpRequest) -> HttpResponse:
    if "HX-Request" in request.headers:
        return JsonResponse({"detail": _UNANSWERED}, status=409)
    context = {"status": 409, "reasons": [_UNANSWERED]}
    return render(request, "skills/refused.html", context, status=409)
