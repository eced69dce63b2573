# Written by `reastudy import`. The runs were made elsewhere, so this study has no targets and no
# agent to start. Edit the rules, the tiers or the order of the set-ups as you need.
format: 1
name: {name}
prompt: The prompt did not come with the imported runs.
agent:
  kind: command
  command: ["false"]
setups: # the first is the baseline
{setups}questions:
{questions}# Without these rules, verdicts come from Holm-corrected paired tests.
rules: {direction_share: 0.8, accuracy_gap: 2}
