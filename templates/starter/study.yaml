# A study to start from. It runs as it is, with no model:
#   reastudy sweep --repeats 3 && reastudy results && reastudy paper
# To make it yours, change the agent, the second set-up and the questions, in that order.
format: 1
name: mine # the runs go to runs/mine.sqlite
seed: 1 # fixes the order of runs and the permutation test

# {target} is the program's path; {additions} is where a set-up's prompt_add goes.
prompt: |
  The file {target} is a compiled program, and its source is not available. Explain its inputs,
  the rules by which it decides, its exact constants and its outputs. Then say what you could not
  determine. {additions}

  End with one line of JSON: {"confidence": <0 to 1>, "could_not_determine": [<strings>]}

# 1. The agent. This one is a control: a script that only lists the program's strings.
agent: {kind: command, command: [./control.sh, "{target}"], control: true}
# For a real study, delete that line and use these. Log in with `claude setup-token` and export
# CLAUDE_CODE_OAUTH_TOKEN; `reastudy rehearse` tries everything first, with no login and no cost.
# agent:
#   kind: claude
#   model: claude-sonnet-5-5

limits: {seconds: 900, turns: 60, usd: 2} # for each run

# 2. What is compared. The first set-up is the baseline.
setups:
  - name: none
  - name: with-tool
    prompt_add: Use any analysis tools that you have.
    # prepare: [npm, install, --prefix, "{tools}", your-server@1.0.0] # runs once
    # mcp:
    #   yours:
    #     command: ["{tools}/node_modules/.bin/your-server"]
    #     probe: [{tool: its_tool, arguments: {path: "{target}"}, expect: 'a pattern'}]
    # skills: [skills/your-skill] # a folder with a SKILL.md

report: {directed: [with-tool]} # the set-ups whose prompt says to use the tool

# 3. The questions. Each needs keys/ID.yaml; `reastudy keys check` tests those.
questions:
  - {id: postage, target: postage, split: dev} # built from targets/catalog.yaml
  - {id: lockout, target: lockout, split: heldout} # run once, by `reastudy heldout`
  # - {id: yours, file: bin/yours, split: dev} # any program of yours, used as it is
