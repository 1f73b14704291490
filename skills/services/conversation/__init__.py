"""What the engine does with a message: inside a flow, between flows, and as a turn ends."""
