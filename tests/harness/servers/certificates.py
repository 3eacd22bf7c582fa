"""A certificate authority, and a server certificate from it."""

import subprocess

from harness.prerequisites import tool
from harness.servers.daemon import HOST


class Certificates:
    """Makes `authority.pem`, `server.pem` and `server.key` in a folder. The server's is good for `name` alone."""

    def __init__(self, folder, name=f"IP:{HOST}"):
        self.folder = folder
        self.authority = folder / "authority.pem"
        self._make("authority", "-addext", "keyUsage=critical,keyCertSign")
        self._make(
            "server",
            *["-CA", "authority.pem", "-CAkey", "authority.key"],
            *["-addext", f"subjectAltName={name}", "-addext", "basicConstraints=critical,CA:FALSE"],
        )

    def _make(self, stem, *options):
        request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", f"/CN=test {stem}"]
        files = ["-keyout", f"{stem}.key", "-out", f"{stem}.pem"]
        subprocess.run([tool("openssl"), *request, *files, *options], cwd=self.folder, check=True, capture_output=True)
