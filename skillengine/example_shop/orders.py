"""The shop's sample orders, and the tool that looks them up."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from skills.tools import ToolError

_PRODUCTS = {
    "KTL-01": ("Electric kettle", 49),
    "MUG-04": ("Set of four mugs", 24),
    "LMP-12": ("Desk lamp", 65),
    "BLK-07": ("Wool blanket", 120),
}

# Number: status, delivery in days from today, products.
_ORDERS = {
    "12345678": ("shipped", 2, ["KTL-01", "MUG-04"]),
    "23456789": ("processing", 6, ["LMP-12"]),
    "34567890": ("delivered", -5, ["BLK-07", "MUG-04"]),
    "45678901": ("delivered", -45, ["KTL-01"]),
}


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
