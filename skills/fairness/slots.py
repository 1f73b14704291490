"""A semaphore for each tenant."""

import threading
from weakref import WeakValueDictionary

from skills.fairness.seats import Tenant, current_tenant


class SlotsByTenant:
    def __init__(self, each: int) -> None:
        self._each = each
        self._semaphores: WeakValueDictionary[Tenant, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()

    def mine(self) -> threading.Semaphore:
        """The current tenant's. Keep it while you hold a slot: an unused one is forgotten."""
        tenant = current_tenant()
        with self._lock:
            if (semaphore := self._semaphores.get(tenant)) is None:
                semaphore = self._semaphores[tenant] = threading.Semaphore(self._each)
            return semaphore
