"""Keeps every core running, so that a virtual machine has them all when an engine wants them.

A core with nothing to do goes back to the host, which may be slow to return it. While one thread thinks
the other core is idle, so on a busy host the side with two threads then plays many moves at the speed of one.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# It ends by itself if the benchmark is killed.
LOOP = "import os, sys\nparent = int(sys.argv[1])\nwhile os.getppid() == parent: pass"


@contextmanager
def cores_awake() -> Iterator[None]:
    """Runs an empty loop on each core, in the class that gives way to any other thread at once."""
    if sys.platform != "linux":
        sys.exit("keeping the cores awake needs Linux")
    with ExitStack() as loops:
        for core in os.sched_getaffinity(0):
            loop = loops.enter_context(subprocess.Popen([sys.executable, "-c", LOOP, str(os.getpid())]))
            loops.callback(loop.kill)
            os.sched_setaffinity(loop.pid, {core})
            os.sched_setscheduler(loop.pid, os.SCHED_IDLE, os.sched_param(0))
        yield
