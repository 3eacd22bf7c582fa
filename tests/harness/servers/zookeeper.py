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
    kind = "zookeeper"
    scheme = "zk"
    # It admits anybody. A password only decides whose nodes a client may touch.
    password = ""

    def install(self):
        super().install()
        settings = {"dataDir": self.data, "maxClientCnxns": 0, "admin.enableServer": "false", "preAllocSize": 1024}
        if self.certificates:
            key_store = self.folder / "key-store.pem"
            key_store.write_text("".join((self.folder / name).read_text() for name in ("server.key", "server.pem")))
            settings |= {
                "secureClientPort": self.port,
                "secureClientPortAddress": HOST,
                "serverCnxnFactory": "org.apache.zookeeper.server.NettyServerCnxnFactory",
                "ssl.keyStore.location": key_store,
                "ssl.trustStore.location": self.folder / "authority.pem",
                "ssl.clientAuth": "none",
            }
        else:
            settings |= {"clientPort": self.port, "clientPortAddress": HOST}
        (self.folder / "zoo.cfg").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))

    def command(self):
        if not (JARS / "zookeeper.jar").exists():
            missing("ZooKeeper")
        class_path = f"{JARS / 'zookeeper.jar'}:{JARS / 'slf4j-simple.jar'}"
        # The JMX log4j bean needs a library that the class path lacks.
        options = [*JVM, "-Dzookeeper.jmx.log4j.disable=true", "-cp", class_path]
        return [tool("java"), *options, "org.apache.zookeeper.server.ZooKeeperServerMain", self.folder / "zoo.cfg"]

    def answers(self):
        try:
            with self._connect() as connection:
                connection.sendall(b"srvr")
                return connection.recv(100).startswith(b"Zookeeper version")
        except OSError:
            return False

    def wipe(self):
        self.kill()
        shutil.rmtree(self.data)
        self.data.mkdir()
        self.start()

    def _connect(self):
        connection = socket.create_connection((HOST, self.port), timeout=2)
        if not self.certificates:
            return connection
        context = ssl.create_default_context(cafile=self.folder / "authority.pem")
        return context.wrap_socket(connection, server_hostname=HOST)
