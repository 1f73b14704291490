"""What a tool keeps when its address or method is changed."""

import pytest

TOOL = "../../tools/orders/"
KEY = {"Authorization": "Bearer abc"}


@pytest.fixture(autouse=True)
def orders(api):
    api.add_tool("orders", url="https://shop.example/orders", method="GET", headers=KEY)


@pytest.mark.parametrize("url", ["https://other.example/orders", "https://shop.example:8443/"])
def test_stored_headers_do_not_follow_a_changed_address(api, url):
    [error] = api.request("patch", TOOL, {"url": url}).json()["errors"]
    assert error["path"] == "headers"
    assert api.ok("get", TOOL)["url"] == "https://shop.example/orders"
    assert api.ok("patch", TOOL, {"url": url, "headers": KEY})["url"] == url


def test_stored_headers_stay_for_another_path(api):
    moved = api.ok("patch", TOOL, {"url": "https://SHOP.example:443/v2/orders"})
    assert moved["header_names"] == ["Authorization"]


def test_a_changed_method_is_not_read_only_unless_it_says_so(api):
    assert api.ok("patch", TOOL, {"description": "Finds orders."})["read_only"]
    assert not api.ok("patch", TOOL, {"method": "POST"})["read_only"]
    assert api.ok("patch", TOOL, {"method": "PUT", "read_only": True})["read_only"]
