# The same comparison with an agent that uses no model, to try the builds out.
format: 1
extends: study.yaml
name: hardening-controls

agent: {kind: command, output: stream-json, control: true, command: [../../controls/inspect.sh, constants, "{target}"]}
