"""Runs `foxhound serve` on a free loopback port, and talks to it."""

import http.client
import os
import re
import socket
import subprocess
import time

from engine_process import BINARY, PATIENCE, Conversation


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Client(Conversation):
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self._file = self.socket.makefile()

    def close(self):
        self._file.close()
        self.socket.close()

    def send(self, *commands):
        self.socket.sendall("".join(command + "\n" for command in commands).encode())

    def until(self, start):
        lines = []
        while not lines or not lines[-1].startswith(start):
            line = self._file.readline()
            assert line, f"the server closed after {lines}"
            lines.append(line.rstrip("\n"))
        return lines

    def rest(self):
        return self._file.read().splitlines()


class Server:
    def __init__(self, *flags, env=None):
        self.process = subprocess.Popen(
            [BINARY, "serve", "--port", "0", "--device", "cpu", "--threads", "2", *flags],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **(env or {})},
        )
        line = self.process.stdout.readline()
        self.port = int(re.fullmatch(r"listening on 127\.0\.0\.1:(\d+)\n", line)[1])
        self._clients = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.process.terminate()
        try:
            assert self.process.wait(PATIENCE) == 0
        finally:
            self.process.kill()

    def connect(self):
        self._clients.append(Client(self.port))
        return self._clients[-1]

    def request(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("GET" if body is None else "POST", path, body, headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    def metric(self, name):
        return float(re.search(rf"(?m)^{re.escape(name)} (\S+)$", self.request("/metrics")[1])[1])
