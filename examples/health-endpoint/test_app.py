import json
import unittest

import app


def get(path):
    statuses = []
    body = app.application({"PATH_INFO": path}, lambda status, _: statuses.append(status))
    return statuses[0], json.loads(b"".join(body))


class Routes(unittest.TestCase):
    def test_index(self):
        self.assertEqual(get("/"), ("200 OK", {"service": "orders"}))

    def test_unknown_path(self):
        self.assertEqual(get("/nowhere")[0], "404 Not Found")

    def test_health_answers(self):
        self.assertEqual(get("/health")[0], "200 OK")

    def test_health_gives_status_and_version(self):
        self.assertEqual(get("/health")[1], {"status": "ok", "version": app.VERSION})
