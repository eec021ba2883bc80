"""The peer of `node_to_node`: an exchange as one would build it from huey and requests.

As a program it is one node: `python -m tests.benchmarks.huey_node FOLDER URL NAME SECRET TUNING`.
"""

import json
import sqlite3
import sys
import threading
from pathlib import Path
from uuid import uuid4

import requests
from huey import SqliteHuey


def open_records(folder):
    database = sqlite3.connect(folder / "records.db", timeout=30, isolation_level=None)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    database.execute("CREATE TABLE IF NOT EXISTS records (type, id, data, PRIMARY KEY (type, id))")
    return database


class HueyNode:
    def __init__(self, folder, url, name, secret):
        self.folder, self.url, self.name = folder, url, name
        self.huey = SqliteHuey(filename=str(folder / "huey.db"), fsync=True, results=False)
        # huey names a task after its module, which is `__main__` in only one of the processes.
        self.send = self.huey.task(retries=5, __module__="node")(self._send)
        self.apply = self.huey.task(retries=5, __module__="node")(self._apply)
        self._local = threading.local()
        form = {"grant_type": "client_credentials"}
        reply = self._session().post(f"{url}/token", form, auth=(name, secret.encode()))
        self._authorized = {"Authorization": f"Bearer {reply.json()['access_token']}"}

    def receive_forever(self):
        session = self._session()
        while True:
            reply = session.get(f"{self.url}/receive?timeout=25", headers=self._authorized)
            if reply.status_code == 200:
                self.apply(reply.content)
                receipt = {"delivery_id": reply.headers["Delivery-Id"]}
                session.post(f"{self.url}/ack", json=receipt, headers=self._authorized)

    def _session(self):
        if not hasattr(self._local, "session"):
            self._local.session = requests.Session()
            self._local.session.trust_env = False  # spares it the look-ups of every call
        return self._local.session

    def _send(self, record):
        event = {"specversion": "1.0", "id": str(uuid4()), "source": self.name}
        event |= {"type": record["type"], "subject": record["id"], "data": record["data"]}
        body = json.dumps(event, ensure_ascii=False).encode()
        self._session().post(f"{self.url}/send", body, headers=self._authorized).raise_for_status()

    def _apply(self, body):
        if not hasattr(self._local, "records"):
            self._local.records = open_records(self.folder)
        event = json.loads(body)
        row = (event["type"], event["subject"], json.dumps(event["data"], ensure_ascii=False))
        self._local.records.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", row)


if __name__ == "__main__":
    node = HueyNode(Path(sys.argv[1]), *sys.argv[2:5])
    threading.Thread(target=node.receive_forever, daemon=True).start()
    node.huey.create_consumer(**json.loads(sys.argv[5])).run()
