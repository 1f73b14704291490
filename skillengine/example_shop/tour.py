"""What `serve --demo` prints: the chat page, the login, and conversations to paste into a shell."""

import json
import shlex

from executions.models import Channel
from skillengine.example_shop.credentials import Credentials
from skillengine.example_shop.loader import ORGANIZATION, SPECIALIST

# Each ends its flow, so that it can be pasted again.
_CONVERSATIONS = {
    "English": ["where is my order?", "1234", "12345678"],
    "Arabic": ["أين طلبي؟", "١٢٣٤", "١٢٣٤٥٦٧٨"],
}
_QUESTION = "how long is the warranty?"


def tour(url: str, chat: Channel, credentials: Credentials) -> list[str]:
    api = f"{url}/api/v1/orgs/{ORGANIZATION}"

    def curl(path: str, *options: str) -> str:
        key = f"Authorization: Bearer {credentials.key}"
        return shlex.join(["curl", "-sSw", r"\n", f"{api}/{path}", "-H", key, *options])

    def say(thread: str, text: str) -> str:
        body = json.dumps({"thread": thread, "text": text}, ensure_ascii=False)
        path = f"specialists/{SPECIALIST}/messages/"
        return curl(path, "-H", "Content-Type: application/json", "-d", body)

    lines = [
        "",
        'Talk to the example shop. Try "where is my order?", and then ask for a person.',
        *([] if chat.enabled else ["Its chat is switched off: switch it on under Channels first."]),
        "",
        f"Chat:      {url}{chat.path}",
        "",
        "Answer as that person from the inbox, in another tab.",
        "",
        f"Inbox:     {url}/admin/orgs/{ORGANIZATION}/inbox/",
        f"Username:  {credentials.username}",
        f"Password:  {credentials.password}",
        "",
        f"Admin:     {url}/admin/",
        f"API docs:  {url}/api/docs/",
        f"API key:   {credentials.key}",
    ]
    for language, texts in _CONVERSATIONS.items():
        lines += ["", f"Ask for an order in {language}, with a wrong number and then a right one:"]
        lines += ["", *(say(f"demo-{language.lower()}", text) for text in texts)]
    lines += ["", "Ask something that an article answers:", "", say("demo-article", _QUESTION)]
    return [*lines, "", "See the runs:", "", curl("executions/"), ""]
