format: 1
name: {name}
agent: {kind: claude, model: claude-sonnet-5-5}
setups:
  - name: none # the baseline
  # Add the tool under test, as one of these:
  # - {name: tool, mcp: {mine: {command: [my-server, /task]}}}
  # - {name: skill, skills: [my-skill]}
questions:
  - from: {table}
    heldout: 0.25 # this share of the rows runs only once, at the end
    # files: [data] # what the agent finds in its folder, /task
