# Written by `reastudy import`. The runs were made elsewhere, so this study has no targets and no
# agent to start. The first set-up is the baseline. Edit the tiers, the rules or the order of the
# set-ups as you need.
format: 1
agent:
  kind: command
  command: ["false"]
