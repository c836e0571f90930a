"""One run of the command line in a process of its own, which meets the fault in `ORDER`."""

import itertools
import os
import resource
import signal
import sqlite3
import sys

from longgraph.cli.app import main
from longgraph.indexing import sync

order = globals()["ORDER"]
os.environ.update(order["environment"])
os.chdir(order["folder"])
for number, stream in ((1, "stdout"), (2, "stderr")):
    os.dup2(os.open(order[stream], os.O_WRONLY), number)
    setattr(sys, stream, os.fdopen(number, "w", closefd=False))
sync.COMMIT_SECONDS = 0
statements = itertools.count(1)
connect = sqlite3.connect


def on_statement(sql):
    count = next(statements)
    if sql.startswith("BEGIN IMMEDIATE"):
        # Whatever was inserted before this line was written has been committed.
        os.write(2, b"begin\n")
    if sql.startswith("REPLACE INTO documents"):
        os.write(2, b"document\n")
    if count == order.get("kill_at") or order.get("kill_on", "\0") in sql:
        os.kill(os.getpid(), signal.SIGKILL)
    if order.get("pause_on", "\0") in sql:
        del order["pause_on"]
        order["pipe"].send("paused")
        order["pipe"].recv()


def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(on_statement)
    return db


if order["traced"]:
    sqlite3.connect = traced
if limit := order.get("disk"):
    # Python ignores SIGXFSZ, which makes a write fail. Left to its default, it kills mid-write.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if order.get("die") else signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.argv = ["longgraph", *order["arguments"]]
try:
    main()
finally:
    order["pipe"].send(next(statements))
