"""A standalone ZooKeeper, which syncs its log before each reply by default."""

import shutil
import socket
from pathlib import Path

from harness.prerequisites import missing, tool
from harness.servers.daemon import HOST, Daemon

JARS = Path("/usr/share/java")
JVM = ["-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]


class ZooKeeper(Daemon):
    kind = "zookeeper"
    scheme = "zk"
    # It admits anybody. A password only decides whose nodes a client may touch.
    password = ""

    def install(self):
        super().install()
        settings = {"dataDir": self.data, "maxClientCnxns": 0, "admin.enableServer": "false", "preAllocSize": 1024}
        settings |= {"clientPort": self.port, "clientPortAddress": HOST}
        (self.folder / "zoo.cfg").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))

    def command(self):
        if not (JARS / "zookeeper.jar").exists():
            missing("ZooKeeper")
        # Debian's manifest leaves out a logger.
        class_path = ":".join(str(JARS / f"{name}.jar") for name in ("zookeeper", "slf4j-simple"))
        # The JMX log4j bean needs a library that the class path lacks.
        options = [*JVM, "-Dzookeeper.jmx.log4j.disable=true", "-cp", class_path]
        return [tool("java"), *options, "org.apache.zookeeper.server.ZooKeeperServerMain", self.folder / "zoo.cfg"]

    def answers(self):
        try:
            with socket.create_connection((HOST, self.port), timeout=2) as connection:
                connection.sendall(b"srvr")
                return connection.recv(100).startswith(b"Zookeeper version")
        except OSError:
            return False

    def wipe(self):
        self.kill()
        shutil.rmtree(self.data)
        self.data.mkdir()
        self.start()
