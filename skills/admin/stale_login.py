"""The answer to a form from an earlier login. `js/login.js` keeps most from being sent."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

_REASON = "Your login has ended or changed since that page was opened, so nothing was done."
_ADVICE = "Log in again in another tab, with cookies allowed. Then send it once more."


def refuse(request: HttpRequest, reason: str = "") -> HttpResponse:
    if "HX-Request" in request.headers:
        return JsonResponse({"detail": f"{_REASON} {_ADVICE}"}, status=403)
    return render(request, "skills/refused.html", {"reasons": [_REASON, _ADVICE]}, status=403)
