import os

import httpx
import pandas as pd


async def get_funding(symbol: str, periods: int = 21) -> dict:
    """Summarise the recent funding rates of a perpetual future, in percent.

    Args:
        symbol: The contract, such as BTCUSDT.
        periods: How many funding periods to read.
    """
    headers = {"X-MBX-APIKEY": os.getenv("EXCHANGE_API_KEY", "")}
    async with httpx.AsyncClient(base_url=os.environ["EXCHANGE_URL"], headers=headers) as client:
        reply = await client.get("/fapi/v1/fundingRate", params={"symbol": symbol, "limit": periods})
    rates = pd.DataFrame(reply.raise_for_status().json())["fundingRate"].astype(float) * 100
    return {
        "symbol": symbol,
        "latest_percent": round(rates.iloc[-1], 4),
        "mean_percent": round(rates.mean(), 4),
        "negative_periods": (rates < 0).sum(),
    }
