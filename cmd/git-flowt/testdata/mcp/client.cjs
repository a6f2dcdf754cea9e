// Completes a ticket through the official TypeScript client, and prints its id.
const { writeFileSync } = require("node:fs");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

async function main() {
  const client = new Client({ name: "test", version: "1" });
  client.onerror = (error) => {
    console.error(error); // such as a line on stdout that is no message
    process.exit(1);
  };
  await client.connect(new StdioClientTransport({ command: "git", args: ["flowt", "mcp"], env: process.env }));
  await client.listTools();
  const call = async (name, args) => {
    const result = await client.callTool({ name, arguments: args });
    if (result.isError) throw new Error(JSON.stringify(result.content));
    return JSON.parse(result.content[0].text);
  };

  await call("ticket", { command: "start", title: "Retry uploads", boundary: ["src"], contract: "Same API", plan: "Back off" });
  await call("guard", { paths: ["src/a.txt"] });
  writeFileSync("src/a.txt", "retry\n");
  await call("commit", { message: "Retry uploads", paths: ["src"] });
  console.log((await call("finish", { command: "close" })).id);
  await client.close();
}

main();
