"""An example specialist in English and Arabic, which `serve --demo` adds."""

# Registered in every installation, so that a shop once added also works under a plain `serve`.
PYTHON_TOOLS = {"example_shop.order_lookup": "skillengine.example_shop.orders.look_up_order"}
