"""Every write, as a function that checks the role, makes the change and audits it.

Each takes the `Actor` first and raises a `Refusal` if it will not act. Each reads its subject
again under a lock and returns that copy: the object that was passed in is left as it was.
"""
