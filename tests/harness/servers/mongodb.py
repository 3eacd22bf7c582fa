"""A standalone MongoDB, for the tests of Mongoose. snowmint keeps no leases in it."""

import shutil
import socket

from harness.places import REPO
from harness.prerequisites import missing
from harness.servers.daemon import HOST, Daemon

PROGRAM = REPO / "target" / "mongodb" / "bin" / "mongod"


class MongoDb(Daemon):
    kind = family = scheme = "mongodb"
    path = "/ids"
    password = ""

    def command(self):
        if not PROGRAM.exists():
            missing("mongod, which `cargo xtask libraries` installs")
        return [PROGRAM, "--dbpath", self.data, "--bind_ip", HOST, "--port", self.port, "--nounixsocket"]

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def wipe(self):
        self.kill()
        shutil.rmtree(self.data)
        self.data.mkdir()
        self.start()
