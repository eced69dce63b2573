format: 1
name: {name}
agent: {kind: claude, model: claude-sonnet-5-5}
setups:
  - name: none # the baseline
  - name: tool
    {tool}
questions:
  - from: {questions}
    # heldout: 0.25 # this share of them runs only once, at the end
rules:
  primary: {setup: tool, against: none, score: facts}
