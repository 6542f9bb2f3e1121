"""The command that opens the workbench."""

import sys
import webbrowser
from argparse import Namespace
from threading import Thread

from feltmath.cli.output import emit
from feltmath.workbench import Workbench


def serve(options: Namespace) -> int:
    workbench = Workbench(options.port)
    emit(f"{workbench.address}\n".encode())
    sys.stdout.flush()
    print("The workbench is open at that address, on this machine only. Ctrl-C closes it.", file=sys.stderr)
    if not options.no_browser:  # some browsers do not return until they are closed
        Thread(target=webbrowser.open, args=[workbench.address], daemon=True).start()
    workbench.run()
    return 0
