"""The engine. Pure: no Django, network, clock or randomness."""
