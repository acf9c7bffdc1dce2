"""Run by the first command that wants it, with its socket as standard input."""

import os
import socket
import sys

from ..startup import import_driver, tune_interpreter
from .install import fingerprint

if __name__ == "__main__":
    installed = fingerprint()  # before any of the rest is read
    tune_interpreter()
    import_driver()
    from .process import Resident

    listener = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    Resident(listener, installed).serve(sys.argv[1:])
    os._exit(0)  # nothing that is still running has a caller
