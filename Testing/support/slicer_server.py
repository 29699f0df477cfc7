"""Runs inside Slicer and answers the calls of ``support.slicer_app.Slicer``."""

import importlib
import json
import os
import select
import socket
import sys
import traceback

import qt


class Server:
    def __init__(self):
        self.escaped = []
        self.connection = socket.create_connection(("127.0.0.1", int(os.environ["LNFS_TEST_PORT"])))
        self.channel = self.connection.makefile("rw", encoding="utf-8")
        self.timer = qt.QTimer()
        self.timer.setSingleShot(True)  # restarted after each call, so a step that spins the event loop is safe
        self.timer.connect("timeout()", self.answer)
        self.timer.start(0)
        self.stderr, sys.stderr = sys.stderr, self

    def write(self, text):
        """Stand in for standard error, where Qt and VTK print the exceptions that escape a callback."""
        if self.escaped or text.startswith("Traceback (most recent call last)"):
            self.escaped.append(text)
        return self.stderr.write(text)

    def __getattr__(self, name):
        return getattr(self.stderr, name)

    def answer(self):
        if select.select([self.connection], [], [], 0)[0]:
            request = self.channel.readline()
            if not request:
                os._exit(1)  # the test has gone
            module, function, arguments, keywords = json.loads(request)
            try:
                result = getattr(importlib.import_module(module), function)(*arguments, **keywords)
                reply = json.dumps([result, "".join(self.escaped)], default=str)
            except BaseException:
                reply = json.dumps([None, "".join(self.escaped) + traceback.format_exc()])
            self.escaped.clear()
            print(reply, file=self.channel, flush=True)
        self.timer.start(10)


sys.path.append(os.environ["LNFS_TEST_PATH"])
lnfs_test_server = Server()
