"""Runs the application under granian."""

import ctypes
import errno
import gc
import ipaddress
import platform
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils.module_loading import import_string
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.server.mp import MPServer

from executions.runtime.capacity import THREADS_PER_WORKER
from skillengine.gate.application import Gate
from skillengine.management.hangup import hangup_handling
from skillengine.postgresql import base as postgresql
from skills.jobs import pool
from skills.services import limits

# granian's backpressure counts open connections, idle ones too, and leaves the rest waiting. So it
# is set far above what hosts keep alive, and the gate is what bounds the work.
CLIENTS_PER_WORKER = 8192
_SECONDS_TO_STOP = limits.TURN_TOOL_SECONDS + 10


@dataclass(frozen=True)
class Address:
    ip: str
    port: int

    @classmethod
    def resolve(cls, host: str, port: int) -> "Address":
        try:
            found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise CommandError(f"--host: {host!r} is not an address or a known name.") from None
        return cls(str(min(found)[4][0]), port)  # IPv4 sorts first

    @property
    def family(self) -> socket.AddressFamily:
        return socket.AF_INET6 if ":" in self.ip else socket.AF_INET

    @property
    def reachable_ip(self) -> str:
        if ipaddress.ip_address(self.ip).is_unspecified:
            return "::1" if self.family == socket.AF_INET6 else "127.0.0.1"
        return self.ip

    @property
    def host(self) -> str:
        """As a URL spells it."""
        return f"[{self.reachable_ip}]" if self.family == socket.AF_INET6 else self.reachable_ip

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}"

    def require_free(self) -> None:
        """granian sets SO_REUSEPORT, so it would silently share a port with another of its kind."""
        try:
            socket.create_server((self.ip, self.port), family=self.family).close()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CommandError(
                    f"Port {self.port} is in use on {self.ip}. Stop what is listening there, "
                    "or choose another with --port (with make: PORT=)."
                ) from None
            raise CommandError(f"Cannot listen on {self.ip}: {error.strerror}.") from None

    def is_listening(self) -> bool:
        with socket.socket(self.family) as probe:
            probe.settimeout(1)
            return probe.connect_ex((self.reachable_ip, self.port)) == 0


def serve(address: Address, workers: int, on_listening: Callable[[], None]) -> None:
    """Serve until interrupted."""

    class AnnouncingServer(MPServer):
        def startup(self, *args: Any, **kwargs: Any) -> None:
            # Each worker opens the port itself, some time after granian's own start-up hook.
            super().startup(*args, **kwargs)  # type: ignore[no-untyped-call]
            while not self.main_loop_interrupt.wait(0.05):
                if address.is_listening():
                    on_listening()
                    return

    address.require_free()
    _allow_open_files(CLIENTS_PER_WORKER + 4 * THREADS_PER_WORKER)  # a body, and SQLite's files
    _keep_the_heap_small()
    # Or a full collection walks every module: a pause of 200 ms, and a copy of each shared page.
    gc.freeze()
    server = AnnouncingServer(
        "skillengine.wsgi.application",
        interface=Interfaces.WSGI,
        # Over HTTP/2, granian spins for ever on a body that is cut off, and cannot report it.
        http=HTTPModes.http1,
        address=address.ip,
        port=address.port,
        workers=workers,
        blocking_threads=THREADS_PER_WORKER,
        backpressure=CLIENTS_PER_WORKER,
        respawn_failed_workers=True,
        workers_kill_timeout=_SECONDS_TO_STOP,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING,
    )
    server.on_startup(hangup_handling())
    server.serve(target_loader=_start_worker)


def _start_worker(target: str) -> Any:
    """Called in each worker process, so granian's respawning covers the jobs' threads too."""
    postgresql.DatabaseWrapper.has_timeouts = True
    application = import_string(target)
    pool.start()
    return Gate(application)


def _keep_the_heap_small() -> None:
    """Otherwise glibc keeps tens of megabytes for each thread that ever loaded a fit."""
    if platform.libc_ver()[0] == "glibc":
        mmap_threshold, arena_max = -3, -8  # as malloc.h numbers them; forked workers inherit both
        ctypes.CDLL(None).mallopt(mmap_threshold, 256 * 1024)
        ctypes.CDLL(None).mallopt(arena_max, 2)


def _allow_open_files(count: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
