"""Ctrl-C within a second, even while a library is deep in one long call, where Python cannot raise."""

import os
import signal
import socket
import threading
import time

INTERRUPTED = 130
STOPPED = threading.Event()  # once the program has said so itself
GRACE = 0.7  # s for the orderly way out
CLEAR_PROGRESS = b"\r\x1b[K\x1b[?25h"  # erases a progress bar, and shows the cursor that it hid


def end_promptly_on_interrupt() -> None:
    """Files are written whole or not at all, so ending outright loses nothing."""
    ours, theirs = socket.socketpair()
    theirs.setblocking(False)
    signal.set_wakeup_fd(theirs.fileno())

    def watch() -> None:
        with ours, theirs:
            while ours.recv(1)[0] != signal.SIGINT:
                pass
            time.sleep(GRACE)
            os.write(2, CLEAR_PROGRESS * os.isatty(2) + b"Stopped.\n" * (not STOPPED.is_set()))
            os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
