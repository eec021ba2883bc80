"""Plays the senders of CommerceML against the upload server."""

import uuid

import requests

from tests.support.commerceml import zipped

USER, PASSWORD = "Обмен", "пароль-1С"


class Sender:
    def __init__(self, url, type="catalog", verify=True):
        self.url, self.type = f"{url}/bitrix/admin/1c_exchange.php", type
        self.http = requests.Session()
        self.http.trust_env, self.http.verify = False, verify
        self.timestamp = None

    def request(self, mode, body=None, auth=None, **params):
        method = "GET" if body is None else "POST"
        params = {"type": self.type, "mode": mode, **params}
        return self.http.request(method, self.url, params=params, data=body, auth=auth, timeout=60)

    def call(self, mode, body=None, **params):
        return self.request(mode, body, **params).content.decode().split("\n")

    def log_in(self, user=USER, password=PASSWORD):
        lines = self.call("checkauth", auth=(user.encode(), password.encode()))
        if lines[0] == "success":
            self.http.headers["Cookie"] = f"{lines[1]}={lines[2]}"
            self.timestamp = lines[4].removeprefix("timestamp=")
        return lines

    def begin(self):
        assert self.log_in()[0] == "success"
        zip, limit = self.call("init")
        self.zip, self.limit = zip == "zip=yes", int(limit.removeprefix("file_limit="))

    def upload(self, name, content):
        size = self.limit or len(content)
        for start in range(0, len(content), size):
            chunk = content[start : start + size]
            assert self.call("file", chunk, filename=name) == ["success"]

    def packet(self, files, *, zip=True, imports=True):
        """One session. Returns the reply to each import."""
        self.begin()
        sent = {f"v8_{uuid.uuid4().hex[:6]}.zip": zipped(files)} if zip and self.zip else files
        for name, content in sent.items():
            self.upload(name, content)
        documents = [name for name in files if name.endswith(".xml") and imports]
        return [self.call("import", filename=name) for name in documents]

    def bitrix_run(self, packets, *, full, completes=True):
        """`packets` are pairs of a file name's first word and the content."""
        first = None
        for word, content in packets:
            self.packet({f"{word}___{uuid.uuid4()}.xml": content})
            first = first or self.timestamp
        if full:
            self.log_in()
            assert self.call("deactivate", timestamp=first) == ["success"]
        if completes:
            self.log_in()
            assert self.call("complete") == ["success"]
