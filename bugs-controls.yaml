# The questions of bugs.yaml, answered by the control agents of controls.yaml, which use no model.
format: 1
extends: bugs.yaml
name: bugs-controls

agent: {kind: command, output: stream-json, control: true, command: [controls/inspect.sh, strings, "{target}"]}
rules: {}
limits: {seconds: 60, idle_seconds: 30}

setups:
  - name: strings
    about: Lists the program's strings
  - name: probes
    about: Also runs it on a few inputs
    agent: {kind: command, output: stream-json, control: true, command: [controls/inspect.sh, probes, "{target}"]}
    watch: ['^run$']
  - name: constants
    about: Also lists the constants in its code
    agent: {kind: command, output: stream-json, control: true, command: [controls/inspect.sh, constants, "{target}"]}
    watch: ['^objdump$']

report: {title: "How many bugs can be shown without a model?"}
