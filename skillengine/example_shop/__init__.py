"""An example specialist in English and Arabic, which `serve --demo` adds."""

# Registered in every installation, so that a shop once added also works under a plain `serve`.
PYTHON_TOOLS = {
    "example_shop.order_lookup": "skillengine.example_shop.orders.look_up_order",
    "example_shop.create_return": "skillengine.example_shop.orders.create_return",
    "example_shop.cancel_order": "skillengine.example_shop.orders.cancel_order",
    "example_shop.free_slots": "skillengine.example_shop.visits.free_slots",
    "example_shop.book_slot": "skillengine.example_shop.visits.book_slot",
    "example_shop.send_code": "skillengine.example_shop.codes.send_code",
    "example_shop.check_code": "skillengine.example_shop.codes.check_code",
}
