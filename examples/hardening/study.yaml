# Does hardening make a program costlier to understand? The agent, prompt and keys are those of the
# main study and stay the same; only the build differs.
format: 1
extends: ../../study.yaml
name: hardening

setups:
  - {name: symbols, build: symbols}
  - {name: optimised, build: optimised}
  - {name: obfuscated, build: obfuscated}
  - {name: inlined, build: inlined} # a command of our own, in targets/catalog.yaml

questions:
  - {id: t01, target: t01}
  - {id: t08, target: t08}
  - {id: p01, target: p01}
  - {id: p07, target: p07}

rules: {}
report: {}
