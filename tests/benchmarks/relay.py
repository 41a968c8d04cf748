"""A TCP relay between two loopback ports that delays each direction by half a round trip."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager, suppress

from tests.browser.lab import free_port


@contextmanager
def relay(port, round_trip_ms):
    """Yields the port to use in place of `port`."""
    if not round_trip_ms:
        yield port
        return
    near = free_port()
    command = [sys.executable, "-m", __name__, *map(str, (near, port, round_trip_ms))]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        try:
            yield near
        finally:
            process.terminate()


async def forward(reader, writer, delay):
    clock, pending = asyncio.get_running_loop().time, asyncio.Queue()

    async def deliver():
        while (piece := await pending.get())[1]:
            await asyncio.sleep(piece[0] - clock())
            writer.write(piece[1])
        writer.close()

    delivery = asyncio.create_task(deliver())
    with suppress(ConnectionError):
        while data := await reader.read(1 << 16):
            pending.put_nowait((clock() + delay, data))
    pending.put_nowait((0, b""))
    await delivery


async def serve(near, far, round_trip_ms):
    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", far)
        delay = round_trip_ms / 2000
        await asyncio.gather(forward(reader, far_writer, delay), forward(far_reader, writer, delay))

    server = await asyncio.start_server(connect, "127.0.0.1", near)
    print("ready", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(*map(int, sys.argv[1:])))
