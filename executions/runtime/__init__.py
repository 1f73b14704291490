"""Taking a turn: load the thread, decide, perform the waits, store."""
