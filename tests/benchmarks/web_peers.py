"""The peers of `web_services`: Flask that enqueues into huey, and dlt as a program.

`python -m tests.benchmarks.web_peers URL FOLDER DISPOSITION` loads the service's sales into SQLite.
"""

import hmac
import sys


def flask_app(folder, token):
    from flask import Flask, request
    from huey import SqliteHuey

    app, huey = Flask(__name__), SqliteHuey(filename=f"{folder}/huey.db", fsync=True, results=False)

    @huey.task()
    def apply(receipt):
        pass

    @app.post("/receipts")
    def take():
        if not hmac.compare_digest(request.headers.get("Authorization", ""), f"Bearer {token}"):
            return "", 401
        apply(request.get_json())
        return {}

    return app


def load_with_dlt(url, folder, disposition):
    import dlt
    from dlt.sources.rest_api import rest_api_source

    dlt.config["runtime.dlthub_telemetry"] = False
    paginator = {"type": "json_link", "next_url_path": "next"}
    endpoint = {"path": "sales", "data_selector": "data", "paginator": paginator}
    sales = {"name": "sales", "primary_key": "id", "write_disposition": disposition}
    source = rest_api_source(
        {"client": {"base_url": url}, "resources": [sales | {"endpoint": endpoint}]}
    )
    destination = dlt.destinations.sqlalchemy(f"sqlite:///{folder}/shop.db")
    dlt.pipeline("sales", f"{folder}/dlt", destination=destination, dataset_name="main").run(source)


if __name__ == "__main__":
    load_with_dlt(*sys.argv[1:])
