"""A standalone ZooKeeper, which syncs its log before each reply by default."""

import shutil
import socket
import ssl
from pathlib import Path

from harness.prerequisites import missing, tool
from harness.servers.daemon import HOST, Daemon

JARS = Path("/usr/share/java")
JVM = ["-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]


class ZooKeeper(Daemon):
    kind = family = "zookeeper"
    # It admits anybody. A password only decides whose nodes a client may touch.
    password = ""

    @property
    def scheme(self):
        return "zks" if self.certificates else "zk"

    def install(self):
        super().install()
        settings = {"dataDir": self.data, "maxClientCnxns": 0, "admin.enableServer": "false", "preAllocSize": 1024}
        plain = {"clientPort": self.port, "clientPortAddress": HOST}
        settings |= self._tls_settings() if self.certificates else plain
        (self.folder / "zoo.cfg").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))

    def _tls_settings(self):
        """As by default, every client must show a certificate."""
        identity = self.folder / "identity.pem"
        identity.write_text("".join((self.folder / name).read_text() for name in ("server.key", "server.pem")))
        return {
            "secureClientPort": self.port,
            "secureClientPortAddress": HOST,
            "serverCnxnFactory": "org.apache.zookeeper.server.NettyServerCnxnFactory",
            "ssl.keyStore.location": identity,
            "ssl.trustStore.location": self.folder / "authority.pem",
        }

    def command(self):
        if not (JARS / "zookeeper.jar").exists():
            missing("ZooKeeper")
        # Debian's manifest leaves out a logger, and a part of Netty that TLS needs.
        class_path = ":".join(str(JARS / f"{name}.jar") for name in ("zookeeper", "slf4j-simple", "netty-codec"))
        # The JMX log4j bean needs a library that the class path lacks.
        options = [*JVM, "-Dzookeeper.jmx.log4j.disable=true", "-cp", class_path]
        return [tool("java"), *options, "org.apache.zookeeper.server.ZooKeeperServerMain", self.folder / "zoo.cfg"]

    def answers(self):
        try:
            with self._connection() as connection:
                connection.sendall(b"srvr")
                return connection.recv(100).startswith(b"Zookeeper version")
        except OSError:
            return False

    def _connection(self):
        connection = socket.create_connection((HOST, self.port), timeout=2)
        if not self.certificates:
            return connection
        context = ssl.create_default_context(cafile=self.certificates.authority)
        context.load_cert_chain(self.folder / "server.pem", self.folder / "server.key")
        return context.wrap_socket(connection, server_hostname=HOST)

    def wipe(self):
        self.kill()
        shutil.rmtree(self.data)
        self.data.mkdir()
        self.start()
