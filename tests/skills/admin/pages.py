"""Reads a page's form as a browser would send it."""

from collections import defaultdict
from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._fields, self._open, self._in_template = [], None, None, False

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, value = attributes.get("name"), attributes.get("value") or ""
        self._in_template |= tag == "template"
        if tag == "form":
            self.forms.append(fields := defaultdict(list))
            self._fields = fields
        if self._fields is None or self._in_template:
            return
        if tag == "input" and attributes.get("type") in ("checkbox", "radio"):
            self._fields[name] += [value or "on"] if "checked" in attributes else []
        elif tag == "input":
            self._fields[name].append(value)
        elif tag in ("select", "textarea"):
            self._fields[name].append(None if tag == "select" else "")
            self._open = (tag, self._fields[name])
        elif tag == "option" and ("selected" in attributes or self._open[1][-1] is None):
            self._open[1][-1] = value

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self._open[1][-1] += data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self._in_template &= tag != "template"
        if tag in ("select", "textarea"):
            self._open = None
        elif tag == "form":
            self._fields = None


def form_in(html, field):
    """The values of the first form that has this field, each as a list."""
    (parser := _Forms()).feed(html)
    return next(dict(form) for form in parser.forms if field in form)
