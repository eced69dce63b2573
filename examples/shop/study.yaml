# Does a public MCP server help an agent to answer questions about a shop's data? The data is made
# up. First: npm install --global @modelcontextprotocol/server-filesystem
format: 1
name: shop
agent: {kind: claude, model: claude-sonnet-5-5}
setups:
  - name: none
  - name: server
    mcp: {files: {command: [mcp-server-filesystem, /task]}}
questions:
  - {from: questions.csv, files: [data], heldout: 0.25}
