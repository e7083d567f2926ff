import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "TypeScript", version: "1" });
await client.connect(new StdioClientTransport({ command: process.argv[1], args: ["--offline", "mcp"], env: { WICK_HOME: process.env.WICK_HOME } }));
const call = async (name, args) =>
  (await client.callTool({ name, arguments: args }, undefined, { onprogress: (step) => console.log(step.message) })).structuredContent;

console.log("listed", (await client.listTools()).tools[0].name);
console.log("read", (await call("get_ticker", {})).symbol);
await call("draw_indicator", { indicator: "ema(34)" });
console.log("order", (await call("place_order", { symbol: "demo:ALPHA", side: "buy", amount: 1 })).status);
await client.close();
