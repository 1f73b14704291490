"""A site on another origin that shows the web chat, and what a customer does there."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}
_FAULTS = """async () => (await axe.run({resultTypes: ["violations"], iframes: false})).violations
    .flatMap(violation => violation.nodes.map(node => [violation.id, node.html]))"""


class Site(ThreadingHTTPServer):
    """Serves one page at every path. To a browser, 127.0.0.1 is not the site that localhost is."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Page)
        self.url, self.html, self.policy = f"http://127.0.0.1:{self.server_port}", "", None

    def embed(self, chat_url, body="<h1>Shop</h1>", language="en", identity=""):
        direction = "rtl" if language == "ar" else "ltr"
        self.html = f"""<!doctype html><html lang="{language}" dir="{direction}"><title>Shop</title>
            <meta name="viewport" content="width=device-width"><main>{body}</main>
            <script src="{chat_url}widget.js" data-identity="{identity}" async></script>"""


class _Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        if self.server.policy:
            self.send_header("Content-Security-Policy", self.server.policy)
        self.end_headers()
        self.wfile.write(self.server.html.encode())

    def log_message(self, *_):
        pass


class Chat:
    """The whole page, or the widget's frame."""

    def __init__(self, root):
        self.root = root
        self.field = root.get_by_role("textbox")
        self.own = root.locator(".customer .text")
        self.replies = root.locator(".bot .text, .agent .text")
        self.state, self.problem = root.get_by_role("status"), root.get_by_role("alert")

    @classmethod
    def opened_in(cls, tab):
        launcher(tab).click()
        return cls.framed_in(tab)

    @classmethod
    def framed_in(cls, tab):
        return cls(tab.frame_locator("skillengine-chat iframe"))

    def write(self, text):
        self.field.fill(text)
        self.field.press("Enter")

    def say(self, text, reply):
        self.write(text)
        expect(self.replies.last).to_contain_text(reply)

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True).last

    def stored(self):
        script = "() => JSON.stringify([localStorage, sessionStorage])"
        return self.root.locator("html").evaluate(script)

    def accessibility_faults(self):
        return accessibility_faults(self.root.locator("html").element_handle().owner_frame())


def launcher(tab):
    return tab.locator("skillengine-chat button")


def accessibility_faults(frame):
    """Of any weight, since these pages are the public's."""
    if not frame.evaluate("'axe' in window"):
        frame.evaluate(Axe().axe_script)
    return frame.evaluate(_FAULTS)
