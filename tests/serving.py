"""Runs `backstory serve` for a test."""

import json
import signal
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2
from support import BACKSTORY


@dataclass
class Served:
    url: str
    token: str
    client: httpx2.Client

    def post(self, name, token=None, /, **keywords):
        headers = {"Authorization": f"Bearer {token or self.token}"}
        return self.client.post(f"/api/{name}", json=keywords, headers=headers)


@contextmanager
def serving(folder):
    command = [BACKSTORY, "serve", folder, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            first = json.loads(process.stdout.readline())
            with httpx2.Client(base_url=first["url"], timeout=60, trust_env=False) as client:
                yield Served(first["url"], first["token"], client)
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
