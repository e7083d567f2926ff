import asyncio
import os
import subprocess
import sys
import time


async def pid() -> dict:
    """Give the process id."""
    return {"pid": os.getpid()}


async def misbehave(how: str) -> dict:
    """Go wrong.

    Args:
        how: In which way.
    """
    if how == "print":
        print("stray words")
        os.write(1, b"and stray bytes\n")
        return {"read": sys.stdin.read()}
    if how == "raise":
        raise ValueError("bad luck\nwith a second line")
    if how == "exit":
        sys.exit(3)
    if how == "crash":
        os._exit(7)
    if how == "block":
        time.sleep(600)  # noqa: ASYNC251
    if how == "wait":
        await asyncio.sleep(600)
    if how == "spawn":
        return {"pid": subprocess.Popen(["sleep", "600"]).pid}  # noqa: ASYNC220
    if how == "lookup":  # only the event is raised: nothing is looked up
        sys.audit("socket.getaddrinfo", "example.invalid", 443, 0, 0, 0)
    return {"huge": {"text": "x" * 5_000_000}, "set": {"a": {1}}, "nan": {"a": float("nan")}, "list": []}[how]
