from asyncio import sleep  # noqa: F401
from datetime import date


async def undocumented() -> dict:
    return {}


async def unhinted(symbol) -> dict:
    """Lacks a hint.

    Args:
        symbol: Which.
    """
    return {}


async def unexplained(symbol: str) -> dict:
    """Lacks its Args."""
    return {}


async def dated(day: date) -> dict:
    """Takes what JSON lacks.

    Args:
        day: Which.
    """
    return {}


async def sound() -> dict:
    """Is sound."""
    return {}


async def _private() -> dict:
    return {}


def helper() -> None:
    pass
