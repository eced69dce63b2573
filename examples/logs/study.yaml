# A study that needs no login: its agent is the built-in one, talking to the scripted model, which
# plays script.yaml. The tool is real, and so is the difference that it makes to that script.
# `make demo` runs it. By hand: export SCRIPTED_URL from `reastudy scripted-model script.yaml`.
format: 1
name: logs
agent: {kind: api, model: scripted, base_url: "${SCRIPTED_URL}"}
setups:
  - name: none
  - {name: skill, skills: [skills/search-logs]}
questions:
  - {from: questions.csv, scaffold: write-logs.sh}
report:
  title: Does a skill that searches old logs help a scripted agent?
