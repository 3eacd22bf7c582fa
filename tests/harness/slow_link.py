"""A network between clients and a store, which a test can slow, cut and mend."""

import asyncio
import contextlib
import socket
import threading

from harness.servers.daemon import HOST

CHUNK_BYTES = 65_536


class SlowLink(contextlib.AbstractContextManager):
    """A TCP proxy on loopback to one of the harness's servers. Clients connect to `url`.

    with SlowLink(server) as link:
        link.delay(300)
        Lease(link.url)

    Given a primary with its replica, it leads each new connection to the primary of the moment, as a DNS name does.
    """

    def __init__(self, server):
        self._server = server
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self.url = server.primary.url.replace(f"{HOST}:{server.primary.port}", f"{HOST}:{self.port}")
        self._delay_s = 0
        # A test may replace this, to change what passes as a proxy might.
        self.rewrite = lambda chunk: chunk
        self._whole = threading.Event()
        self._whole.set()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._thread.join()

    def delay(self, ms):
        """Hold each reply that the server sends from now on for this long."""
        self._delay_s = ms / 1000

    def cut(self):
        """Pass nothing on, either way. As in a partition, connections stay open and nobody is told."""
        self._whole.clear()

    def mend(self):
        """End a cut. What was sent during it arrives now, as TCP's retransmissions would. Any delay stays."""
        self._whole.set()

    async def _serve(self):
        server = await asyncio.start_server(self._connect, sock=self._listener)
        await asyncio.to_thread(self._closing.wait)
        server.close()

    async def _connect(self, from_client, to_client):
        # Leaving the `with` block of the link cancels every connection.
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(to_client):
            from_server, to_server = await asyncio.open_connection(HOST, self._server.primary.port)
            with contextlib.closing(to_server):
                await asyncio.gather(
                    self._carry(from_client, to_server, lambda: 0),
                    self._carry(from_server, to_client, lambda: self._delay_s),
                )

    async def _carry(self, reader, writer, delay_s):
        """Carry one direction. Reading goes on during a delay, so that a reply in several parts is held only once."""
        in_flight = asyncio.Queue()
        now = asyncio.get_running_loop().time

        async def receive():
            with contextlib.suppress(OSError):
                while chunk := await reader.read(CHUNK_BYTES):
                    in_flight.put_nowait((now() + delay_s(), chunk))
            in_flight.put_nowait((now(), b""))

        async def deliver():
            while not writer.is_closing():
                due, chunk = await in_flight.get()
                await asyncio.sleep(due - now())
                while not self._whole.is_set():
                    await asyncio.sleep(0.02)
                if chunk:
                    writer.write(self.rewrite(chunk))
                else:
                    writer.close()

        await asyncio.gather(receive(), deliver())
