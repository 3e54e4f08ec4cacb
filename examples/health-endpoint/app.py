"""A small JSON service, as a WSGI application."""

import json

VERSION = "1.4.0"


def route(path):
    if path == "/":
        return "200 OK", {"service": "orders"}
    return "404 Not Found", {"error": "not found"}


def application(environ, start_response):
    status, body = route(environ["PATH_INFO"])
    start_response(status, [("Content-Type", "application/json")])
    return [json.dumps(body).encode()]
