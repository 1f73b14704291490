import io

import pytest

from skillengine.wsgi_request import Request


def request(content_type, body=b""):
    environ = {"REQUEST_METHOD": "POST", "QUERY_STRING": "q=%C3%A9", "wsgi.input": io.BytesIO(body)}
    return Request(environ | {"CONTENT_TYPE": content_type, "CONTENT_LENGTH": str(len(body))})


@pytest.mark.parametrize("media_type", ["text/plain", "multipart/form-data"])
@pytest.mark.parametrize(
    "parameter", ["a*=bad'x'%ff", "charset=hex", "charset=utf-16", "charset=\0", "a*=hex'x'%ff"]
)
def test_no_parameter_breaks_a_request_or_changes_its_query(media_type, parameter):
    sent = request(f"{media_type}; {parameter}")
    assert (sent.content_type, sent.GET["q"]) == (media_type, "é")


def test_a_form_keeps_its_boundary():
    body = b'--a b\r\nContent-Disposition: form-data; name="x"\r\n\r\n1\r\n--a b--\r\n'
    assert request('multipart/form-data; charset=hex; boundary="a b"', body).POST["x"] == "1"
