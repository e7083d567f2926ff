import enum
from decimal import Decimal
from typing import Literal


class Side(enum.Enum):
    BUY = "buy"
    SELL = "sell"


async def typed(
    amount: Decimal,
    side: Side,
    note: str | None,
    levels: list[float],
    weights: dict[str, float] | None = None,
    period: Literal["1d", "1w"] = "1d",
    count: int = 3,
) -> dict:
    """Shows what it was given.

    Args:
        amount (Decimal): How much,
            in base units.
        side: Which way.
        note: Anything.
        levels: Prices.
        weights: By symbol.
        period: How long.
        count: How many.

    Returns:
        The arguments.
    """
    return {"got": repr([amount, side, note, levels, weights, period, count]), "big": 2**70}
