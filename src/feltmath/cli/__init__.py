"""The `feltmath` command: parse, call the library, print."""

import errno
import gc
import os
import sys

# The module of each command that is not in commands.py.
MODULE_OF = dict.fromkeys(["verify", "check", "audit", "simulate", "monitor"], "checks") | {
    "games": "games",
    "serve": "serve",
}

# Exit statuses
BAD_INPUT = 2
OUR_FAULT = 70  # never 1, which means that something differs
INTERRUPTED = 130
CLOSED_PIPE = 141


def run_as_a_program() -> int:
    """Runs `main`, and spares the garbage collector its passes over modules that live until the program ends.

    Those passes take an eighth of a short command's time: first as the modules load, and again at the exit.
    """
    gc.disable()  # until the command has been loaded
    status = main()
    gc.freeze()
    return status


def main(arguments: list[str] | tuple[str, ...] | None = None) -> int:
    """Runs a command and gives its exit status. Whatever is slow to load is loaded inside, where Ctrl-C is caught."""
    try:
        if sys.stderr is None:
            sys.stderr = open(os.devnull, "w")  # noqa: SIM115
        return _run(arguments)
    except KeyboardInterrupt:
        return _failed("interrupted", INTERRUPTED)
    except OSError as error:
        # Point stdout at nothing, or Python reports the same fault again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if _is_a_closed_pipe(error):
            return CLOSED_PIPE
        return _failed(f"error: {error.filename or 'output'}: {error.strerror}", BAD_INPUT)
    except Exception as error:
        if os.environ.get("FELTMATH_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        advice = "No result was reached. Set FELTMATH_TRACEBACK=1 to see where."
        return _failed(f"unexpected failure: {type(error).__name__}: {error}. {advice}", OUR_FAULT)


def _run(arguments: list[str] | tuple[str, ...] | None) -> int:
    from importlib import import_module

    from feltmath.cli.parser import build_parser
    from feltmath.errors import FeltmathError

    if sys.stdout is None:
        return _failed("error: output: it is closed", BAD_INPUT)
    try:
        parser = build_parser()
        options = parser.parse_args(arguments)
        if options.command is None:
            parser.print_help()
            return 0
        module = MODULE_OF.get(options.command, "commands")
        command = getattr(import_module(f"feltmath.cli.{module}"), options.command)
        if not gc.isenabled():  # run_as_a_program turned it off for the loading
            gc.freeze()
            gc.enable()
        status: int = command(options)
    except FeltmathError as error:
        return _failed(f"error: {error}", BAD_INPUT)
    finally:
        sys.stdout.flush()
    return status


def _is_a_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to such a pipe an invalid argument."""
    return isinstance(error, BrokenPipeError) or (
        os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    )


def _failed(message: str, status: int) -> int:
    try:
        print(f"feltmath: {message}", file=sys.stderr, flush=True)
    except OSError:  # with nowhere to say it, the status must still be right
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    return status
