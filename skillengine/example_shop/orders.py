"""The shop's sample orders, and the tools that look them up, cancel them and take items back."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django.utils import timezone
from pydantic import BaseModel, Field

from skillengine.example_shop.arguments import read
from skills.tools import ToolError

_PRODUCTS = {
    "KTL-01": ({"en": "Electric kettle", "ar": "غلاية كهربائية"}, 49),
    "MUG-04": ({"en": "Set of four mugs", "ar": "طقم أكواب"}, 24),
    "LMP-12": ({"en": "Desk lamp", "ar": "مصباح مكتب"}, 65),
    "BLK-07": ({"en": "Wool blanket", "ar": "بطانية صوف"}, 120),
}

# Number: status, delivery in days from today, products.
_ORDERS = {
    "12345678": ("shipped", 2, ["KTL-01", "MUG-04"]),
    "23456789": ("processing", 6, ["LMP-12"]),
    "34567890": ("delivered", -5, ["BLK-07", "MUG-04"]),
    "45678901": ("delivered", -45, ["KTL-01"]),
}


class _Order(BaseModel):
    number: str


class _Line(BaseModel):
    sku: str
    quantity: int = Field(ge=1)


class _Return(BaseModel):
    order: _Order
    items: list[_Line] = Field(min_length=1)


def look_up_order(arguments: dict[str, Any]) -> dict[str, Any]:
    """An unknown order is an answer, not a failure: the flow asks again."""
    if "order_number" not in arguments:
        raise ToolError("order_number is required.")
    number = str(arguments["order_number"])
    if number not in _ORDERS:
        return {"found": False, "number": number}
    status, days, skus = _ORDERS[number]
    items = [{"sku": sku, "name": _PRODUCTS[sku][0], "price": _PRODUCTS[sku][1]} for sku in skus]
    return {
        "found": True,
        "number": number,
        "status": status,
        "delivery_date": (timezone.localdate() + timedelta(days)).isoformat(),
        "items": items,
        "total": sum(_PRODUCTS[sku][1] for sku in skus),
        "currency": "USD",
    }


def create_return(arguments: dict[str, Any]) -> dict[str, Any]:
    """A sample: it keeps nothing, so an item can be returned again."""
    request = read(_Return, arguments)
    number = request.order.number
    bought = Counter(_ORDERS[number][2] if number in _ORDERS else [])
    returned: Counter[str] = Counter()
    for line in request.items:
        returned[line.sku] += line.quantity
    if not returned <= bought:
        raise ToolError("The order does not hold those items.")
    return {
        "reference": f"R-{number}",
        "refund": sum(_PRODUCTS[sku][1] for sku in returned.elements()),
    }


def cancel_order(arguments: dict[str, Any]) -> dict[str, Any]:
    """A sample: it keeps nothing, so the order can be cancelled again."""
    order = look_up_order({"order_number": read(_Order, arguments).number})
    if order.get("status") != "processing":
        raise ToolError("Only an order that is being packed can be cancelled.")
    return {"refund": order["total"]}
