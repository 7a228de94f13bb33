"""Is first a client and then a server of flows that echo what they are sent."""

import queue
import sys
import threading

from websockets.sync.client import connect
from websockets.sync.connection import Connection
from websockets.sync.server import serve

MESSAGES: list[str | bytes] = ["grüezi", "", bytes(range(256)) * 4000]


def echoes(peer: Connection) -> bool:
    """Sends each message, and then one in fragments, and compares the answers."""
    answers = []
    for message in MESSAGES:
        peer.send(message)
        answers.append(peer.recv(20))
    peer.send(["in ", "parts"])
    return answers == MESSAGES and peer.recv(20) == "in parts"


with connect(f"ws://127.0.0.1:{sys.argv[1]}/echo", proxy=None) as client:
    assert echoes(client)

# Each connection ends after one round, so the second shows that the flow connects again.
rounds: queue.Queue[bool] = queue.Queue()
with serve(lambda peer: rounds.put(echoes(peer)), "127.0.0.1", int(sys.argv[2])) as server:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    assert rounds.get(timeout=20)
    assert rounds.get(timeout=20)
