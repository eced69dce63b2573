# All that the api agent tells its model. A change here needs a new API_AGENT_VERSION.
system: >-
  You are working on your own, and nobody can answer questions. Use the tools if they help.
  Your first reply without a tool call is your final answer.
skills: 'These skills can be loaded with the Skill tool:'
Bash:
  name: Bash
  description: >-
    Runs a command with bash and returns its output. Each call starts a new shell in the working
    folder; files last, but variables and background jobs do not.
  input_schema:
    type: object
    properties:
      command: {type: string}
      seconds: {type: number, description: 'The time allowed: 120 unless given, and at most 600.'}
    required: [command]
Skill:
  name: Skill
  description: Returns the instructions of a skill.
  input_schema:
    type: object
    properties:
      skill: {type: string, description: The skill's name.}
    required: [skill]
# For a server that has resources and no tools.
ListMcpResourcesTool:
  name: ListMcpResourcesTool
  description: Lists the resources of an MCP server.
  input_schema:
    type: object
    properties:
      server: {type: string}
    required: [server]
ReadMcpResourceTool:
  name: ReadMcpResourceTool
  description: Returns a resource of an MCP server.
  input_schema:
    type: object
    properties:
      server: {type: string}
      uri: {type: string}
    required: [server, uri]
