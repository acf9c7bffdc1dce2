"""Accepts requests, one thread each, for as long as a vault's server runs or a caller waits."""

import gc
import math
import os
import select
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from ..client.channel import Channel, Declined, identity
from ..client.starting import spawn, turn
from ..host import indexed_home
from .install import fingerprint
from .requests import HANDLERS
from .vaults import OpenVaults
from .visit import Visit

SECONDS_BETWEEN_CHECKS = 1
SECONDS_BEFORE_RENEWAL = 20
BYTES_AT_REST, BYTES_A_NOTE = 150_000_000, 8_000  # a large vault keeps its ledger, which is slow to read again


class Resident:
    """A request that it drops unanswered is made again, of a new process or alone."""

    def __init__(self, listener: socket.socket, installed: int) -> None:
        self._listener = listener
        self._path = Path(listener.getsockname())
        self._inode = self._path.stat().st_ino
        self._installed = installed
        self._identity = identity()
        self._vaults = OpenVaults()
        self._visits: set[Visit] = set()
        self._visited_at = math.inf
        self._accepting = threading.Lock()

    def serve(self, folders: list[str]) -> None:
        """It opens the vaults in `folders` at once."""
        gc.freeze()
        for folder in folders:
            with suppress(Declined), self._vaults.lend(indexed_home(folder)):
                pass
        check_at = time.monotonic()
        while self._owns_socket():
            if select.select([self._listener], [], [], SECONDS_BETWEEN_CHECKS)[0] and not self._accept():
                break
            if time.monotonic() > check_at:
                self._end_if_unused()
                self._renew_if_grown()
                check_at = time.monotonic() + SECONDS_BETWEEN_CHECKS
        self._withdraw()
        while visits := list(self._visits):
            for visit in visits:
                visit.dismiss()
            time.sleep(0.05)

    def _accept(self) -> bool:
        """False if a new install has come to replace this process."""
        with self._accepting:
            if fingerprint() != self._installed:
                return False
            self._visits.add(visit := Visit(Channel(self._listener.accept()[0])))
        threading.Thread(target=self._attend, args=[visit]).start()
        return True

    def _attend(self, visit: Visit) -> None:
        try:
            kind, (identity, *caller), *details = visit.channel.receive()
            if kind == "release":
                self._end_if_unused(visit)
            elif identity == self._identity:
                with suppress(Declined), visit.working_for(*caller):
                    return visit.send("done", HANDLERS[kind](visit, self._vaults, *details))
            visit.send("declined")
        except EOFError, KeyboardInterrupt:  # the caller has gone
            pass
        finally:
            visit.close()
            self._visited_at = time.monotonic()
            self._visits.discard(visit)

    def _end_if_unused(self, *ignored: Visit) -> None:
        with self._accepting:
            if not self._vaults.tidy() and self._visits.issubset(ignored):
                self._withdraw()
                os._exit(0)

    def _renew_if_grown(self) -> None:
        """Python gives little memory back, so an idle process that has grown hands its socket to a fresh one."""
        if self._visits or time.monotonic() - self._visited_at < SECONDS_BEFORE_RENEWAL:
            return
        self._visited_at, homes = math.inf, self._vaults.homes()
        if psutil.Process().memory_info().rss > BYTES_AT_REST + BYTES_A_NOTE * self._vaults.notes():
            spawn(self._listener, *(home.source for home in homes))
            os._exit(0)

    def _withdraw(self) -> None:
        with suppress(OSError), turn(str(self._path)):
            if self._owns_socket():
                self._path.unlink()
        self._listener.close()

    def _owns_socket(self) -> bool:
        with suppress(FileNotFoundError):
            return self._path.stat().st_ino == self._inode
        return False
