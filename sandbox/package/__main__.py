"""The command as a process of its own."""

import gc
import signal
import sys
import threading

START_UP = 1.5  # s. Imports make objects by the hundred thousand, and no garbage to collect.


def run() -> int:
    gc.disable()
    timer = threading.Timer(START_UP, gc.enable)
    timer.daemon = True
    timer.start()
    try:
        from stealthlab.sandbox.cli.app import main

        return main()
    except KeyboardInterrupt:  # during the import
        print("Stopped.", file=sys.stderr)
        return 128 + signal.SIGINT
    finally:
        gc.freeze()  # or else the interpreter takes them all apart on its way out


if __name__ == "__main__":
    sys.exit(run())
