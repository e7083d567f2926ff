"""Serves one tool file over MCP on standard input and output, using only the standard library.

Usage: host FILE MAX_RESULT_BYTES online|offline
"""

import asyncio
import codecs
import concurrent.futures
import enum
import ipaddress
import json
import os
import sys
import threading
import traceback
import types
from decimal import Decimal
from typing import Any, BinaryIO

from describe import Json, Tool, ToolError, find_tools

PROTOCOL = "2025-11-25"
UNKNOWN_METHOD = -32601
# How many seconds a call waits for an event loop that another call is blocking.
PATIENCE = 0.5


class Host:
    def __init__(self, path: str, max_bytes: int, output: BinaryIO) -> None:
        self.path, self.max_bytes, self.output = path, max_bytes, output
        self.tools: dict[str, Tool] = {}
        self.problems: list[str] = []
        self.failure = ""
        # Calls share the first loop, as a client or lock that the file keeps needs. The others take over while it is blocked.
        self.loops = [asyncio.new_event_loop()]
        # The lock guards the output and the running calls.
        self.lock = threading.RLock()
        self.running: dict[object, concurrent.futures.Future[None]] = {}

    def load(self) -> None:
        module = types.ModuleType("wick_tool")
        module.__file__ = self.path
        sys.modules[module.__name__] = module  # dataclasses and type hints look it up
        try:
            with open(self.path, "rb") as file:
                source = file.read()
            if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                source = source.decode("utf-16").encode()
            exec(compile(source, self.path, "exec", dont_inherit=True), vars(module))
            self.tools, self.problems = find_tools(module)
        except BaseException as error:  # even sys.exit
            self.failure = self.report(error)

    def report(self, error: BaseException) -> str:
        """Logs the traceback, and returns one line that names the place in the trader's file."""
        traceback.print_exc()
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        message = str(error).strip().partition("\n")[0]
        if isinstance(error, SyntaxError):
            places.append((error.filename or self.path, error.lineno))
            message = error.msg
        elif isinstance(error, ModuleNotFoundError):
            message += f"; install it with: {sys.executable} -m pip install {error.name}"
        own = [(name, line) for name, line in places if os.path.dirname(name) == os.path.dirname(self.path)]
        name, line = own[-1] if own else (self.path, 1)
        return f"{os.path.basename(name)}:{line}: {type(error).__name__}: {message}".removesuffix(": ")

    def reply(self, request: Json, **outcome: Json) -> None:
        with self.lock:
            self.output.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], **outcome}).encode() + b"\n")
            self.output.flush()

    def forget(self, call_id: object) -> concurrent.futures.Future[None] | None:
        with self.lock:
            return self.running.pop(call_id, None)

    def free_loop(self) -> asyncio.AbstractEventLoop:
        """Returns the first loop that no call is blocking, which may be a new one."""
        for loop in self.loops:
            turn = asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop)
            if concurrent.futures.wait([turn], PATIENCE).done:
                return loop
        self.loops.append(asyncio.new_event_loop())
        threading.Thread(target=self.loops[-1].run_forever, daemon=True).start()
        return self.loops[-1]

    def ping(self, request: Json, loops: list[asyncio.AbstractEventLoop]) -> None:
        """Answers once every loop has had a turn, so that Wick ends a process in which a call hangs."""
        if loops:
            loops[0].call_soon_threadsafe(self.ping, request, loops[1:])
        else:
            self.reply(request, result={})

    def receive(self, request: Json) -> None:
        method, params = request.get("method"), request.get("params") or {}
        if method == "notifications/cancelled" and (call := self.forget(params.get("requestId"))):
            call.cancel()
        elif "id" not in request:
            pass
        elif method == "initialize":
            about = {"name": "wick-python", "version": "1"}
            self.reply(request, result={"protocolVersion": PROTOCOL, "capabilities": {"tools": {}}, "serverInfo": about})
        elif method == "ping":
            self.ping(request, self.loops)
        elif method == "tools/list":
            definitions = [tool.definition for tool in self.tools.values()]
            notes = {"wick/failure": self.failure, "wick/problems": self.problems}
            self.reply(request, result={"tools": definitions, "_meta": notes})
        elif method == "tools/call":
            loop = self.free_loop()
            with self.lock:
                self.running[request["id"]] = asyncio.run_coroutine_threadsafe(self.call(request), loop)
        else:
            self.reply(request, error={"code": UNKNOWN_METHOD, "message": f"unknown method {method}"})

    async def call(self, request: Json) -> None:
        with self.lock:
            if request["id"] not in self.running:  # Wick cancelled it before it began
                return
        name, failed = request["params"]["name"], True
        try:
            if name not in self.tools:
                raise ToolError(f"{os.path.basename(self.path)} no longer has the tool {name}")
            tool = self.tools[name]
            result = await tool.function(**tool.arguments(request["params"].get("arguments") or {}))
            text, failed = self.encode(result, f"{tool.where}: {name}"), False
        except ToolError as error:
            text = str(error)
        except BaseException as error:
            if request["id"] not in self.running:  # Wick cancelled it
                return
            text = self.report(error)
        if self.forget(request["id"]):
            self.reply(request, result={"content": [{"type": "text", "text": text}], "isError": failed})

    def encode(self, result: object, who: str) -> str:
        if not isinstance(result, dict):
            raise ToolError(f"{who} returned {type(result).__name__}; return a dict")
        try:
            text = json.dumps(result, allow_nan=False, default=plain, separators=(",", ":"))
        except (TypeError, ValueError, RecursionError) as error:
            advice = "use only str, numbers, bool, None, list and dict, and None for NaN"
            raise ToolError(f"{who} returned a dict that is not JSON ({error}); {advice}") from error
        if len(text) > self.max_bytes:
            raise ToolError(f"{who} returned over {self.max_bytes >> 20} MB; return less")
        return text


def plain(value: Any) -> object:
    """Accepts what a tool can be given, and numpy's numbers and arrays, which nearly every pandas calculation gives."""
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, Decimal):  # as text, which keeps every digit; NaN is refused as a float's is
        return format(value, "f") if value.is_finite() else float(value)
    if type(value).__module__ != "numpy":
        raise TypeError(f"it holds a {type(value).__name__}")
    return value.tolist()


def stay_offline(event: str, args: tuple[Any, ...]) -> None:
    """An audit hook that keeps Python's sockets on this computer, as --offline does for Wick's own."""
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    try:
        local = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        local = False
    if not local:
        raise OSError("offline mode allows only this computer; start Wick without --offline to go online")


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps the protocol's pipes private. Whatever a tool prints goes to the log, and it reads nothing."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


def main() -> None:
    path, max_bytes, network = sys.argv[1:]
    requests, output = take_streams()
    if network == "offline":
        sys.addaudithook(stay_offline)
    # Last, so that a tool file named after a library does not hide it.
    sys.path.append(os.path.dirname(path))
    host = Host(path, int(max_bytes), output)
    host.load()

    def read() -> None:
        for line in requests:
            host.receive(json.loads(line, parse_float=Decimal))
        os._exit(0)  # Wick has gone, and a tool may be blocking the loop

    threading.Thread(target=read, daemon=True).start()
    host.loops[0].run_forever()


if __name__ == "__main__":
    main()
