# The questions of study.yaml, answered by three shell scripts that use no model.
# They show how much of each key can be had with no understanding.
format: 1
extends: study.yaml
name: controls
rules: {} # the tests decide; study.yaml's rules belong to the published protocol

agent: {kind: command, output: stream-json, control: true, command: [controls/inspect.sh, strings, "{target}"]}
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

report:
  title: How much of each key can be had without a model?
  about:
    - >-
      Three shell scripts stand in for the agent: the first lists a program's strings, the second also runs
      it on a few inputs, and the third also lists the constants in its code. Whatever they score was won with
      no understanding.
