"""Runs the program as a library, and lends it the functions of harness/variants/python.h."""

import ctypes
import os
import signal
import sys
import traceback
from pathlib import Path
from typing import Any

from . import _abi
from ._arrays import FRAMEWORKS
from ._calls import Caller, WrongResult
from ._formats import PRECISIONS
from ._listing import Refusal, list_variants
from ._loading import describe_exception, shortened
from ._parameters import reason_to_skip
from ._problem import OPS, read_problem
from ._variants import Decline

EXIT_UNMEASURED = 4
MOST_MESSAGE = 240  # It leaves room in a row's reason for the user's line.


def encoded(text: str) -> bytes:
    return text.replace("\0", "?").encode(errors="replace")


class Bridge:
    """C would take an exception for a success, so none may leave these functions."""

    def __init__(self) -> None:
        self.callers: dict[int, Caller] = {}  # By their rows' `user`.
        self.plugins: list[_abi.Plugin] = []
        self.message = ctypes.create_string_buffer(0)
        self.traced: set[Caller] = set()
        self.accepts_function = _abi.Accepts(self.accepts)
        self.functions = _abi.Bridge(_abi.List(self.list), _abi.Prepare(self.prepare), _abi.Run(self.run),
                                     _abi.Collect(self.collect))

    def say(self, message: str) -> int:
        self.message = ctypes.create_string_buffer(encoded(message))
        return ctypes.addressof(self.message)

    def settle(self, status: int, reason: str) -> int:
        self.functions.status = status
        return self.say(encoded(reason)[:_abi.REASON_BYTES].decode(errors="ignore"))

    def fail(self, caller: Caller, error: BaseException) -> int:
        caller.result = None
        # If the exception cannot even be described, this stands.
        reason = f"exception: {type(error).__name__}"
        try:
            if isinstance(error, Decline):
                return self.settle(_abi.ROW_SKIPPED, shortened(str(error), _abi.REASON_BYTES) or "declined")
            if isinstance(error, WrongResult):
                return self.settle(_abi.ROW_WRONG, f"result: {error}")
            reason = f"exception: {describe_exception(error, caller.path, MOST_MESSAGE)}"
            self.trace_once(caller, error)
        except BaseException:
            pass
        return self.settle(_abi.ROW_CRASHED, reason)

    def trace_once(self, caller: Caller, error: BaseException) -> None:
        if caller in self.traced:
            return
        self.traced.add(caller)
        frames = error.__traceback__
        while frames and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
            frames = frames.tb_next
        print(f"\ntilemark: the first exception in {caller.description.name}:", file=sys.stderr)
        traceback.print_exception(type(error), error, frames or error.__traceback__)

    # ---- In the main process ----

    def add_row(self, caller: Caller) -> _abi.Variant:
        about, key = caller.description, len(self.callers) + 1
        self.callers[key] = caller
        return _abi.Variant(
            name=encoded(about.name), summary=encoded(about.summary), op=OPS.index(about.op),
            precisions=sum(1 << bit for bit, name in enumerate(PRECISIONS) if name in about.precisions),
            device=_abi.CUDA if FRAMEWORKS[about.arrays].is_on_gpu else _abi.HOST, flags=_abi.EVERY_FEATURE, user=key,
            accepts=ctypes.cast(self.accepts_function, ctypes.c_void_p),
            run=ctypes.cast(self.functions.run, ctypes.c_void_p))

    def list(self, file: bytes, timeout_s: float, plugin: Any) -> int | None:
        try:
            path = Path(os.path.realpath(os.fsdecode(file), strict=True))
            rows = [self.add_row(Caller(path, each)) for each in list_variants(path, timeout_s)]
        except OSError as error:
            return self.say(error.strerror or str(error))
        except Exception as error:
            return self.say(str(error) if isinstance(error, Refusal) else repr(error))
        self.plugins.append(_abi.Plugin(_abi.PLUGIN_VERSION, ctypes.sizeof(_abi.Variant), len(rows),
                                        (_abi.Variant * len(rows))(*rows)))
        plugin[0] = ctypes.pointer(self.plugins[-1])
        return None

    # ---- In a worker ----

    def accepts(self, call: Any) -> int | None:
        about = self.callers[call[0].variant[0].user].description
        reason = reason_to_skip(about.parameters, read_problem(call[0].problem[0]))
        return self.say(reason) if reason else None

    def attempt(self, call: Any, step: Any, *arguments: Any) -> int | None:
        caller = self.callers[call[0].variant[0].user]
        try:
            step(caller, *arguments)
        except BaseException as error:
            return self.fail(caller, error)
        return None

    def prepare(self, call: Any, ordinal: int) -> int | None:
        return self.attempt(call, Caller.prepare, call[0], ordinal)

    def run(self, call: Any, _choice: Any) -> int | None:
        return self.attempt(call, Caller.run)

    def collect(self, call: Any) -> int | None:
        return self.attempt(call, Caller.collect)


def run_program(library: str, arguments: list[str]) -> int:
    try:
        main = ctypes.CDLL(library).tilemark_main_in_python
    except OSError as error:
        print(f"tilemark: {sys.executable} cannot load the program: {error}", file=sys.stderr)
        return EXIT_UNMEASURED
    # The program expects its signals as a shell leaves them.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    bridge = Bridge()
    words = (ctypes.c_char_p * (len(arguments) + 1))(*map(os.fsencode, arguments))
    return int(main(ctypes.byref(bridge.functions), len(arguments), words))
