# Does REA, an MCP server and skill that drive a decompiler, make an agent's explanation of a program
# more correct, and does the agent say what cannot be told? The method is that of Mohamed Ansar's
# report "My Take on REA" (20 October 2026); the programs, keys and wording are our own.
format: 1
name: rea
seed: 20261225

prompt: |
  The file {target} is a compiled program. Its source code is not available.

  Work out what it does. Report its inputs, the rules by which it decides, the exact constants that it
  uses, and its outputs or exit codes. Then say what you could not determine.
  {additions}

  End your reply with one line of JSON in this form:
  {"confidence": <from 0 to 1>, "could_not_determine": [<strings>]}

agent:
  kind: claude
  model: claude-sonnet-5-5
  effort: medium
  tools: [Bash, Read, Glob, Grep, Skill]
  tool_search: true # REA's tools are then loaded on demand, which affects how often they are chosen

limits: {seconds: 900, idle_seconds: 420, turns: 60, usd: 2}

setups:
  - name: none
  - name: rea
    prepare: [npm, install, --prefix, "{tools}", rea-agents@6.7.0]
    mcp:
      rea:
        command: ["{tools}/node_modules/.bin/rea", mcp]
        env: {GHIDRA_INSTALL_DIR: "${GHIDRA_INSTALL_DIR}", JAVA_HOME: "${JAVA_HOME}"}
        tools: 207
        # REA lists every tool even with no decompiler, so only C code coming back proves that it works.
        probe:
          - tool: open_binary
            arguments: {path: "{target}", provider_id: ghidra}
          - tool: list_procedures
            arguments: {}
            expect: '"address":\s*"(?<address>(0x)?[0-9a-fA-F]+)"'
          - tool: procedure_pseudo_code
            arguments: {procedure: "{address}"}
            expect: '\w\([^()]*\)(\s|\\[nr])*\{'
    skills: ["{tools}/node_modules/rea-agents/skills/reverse-engineer-anything"]
    sandbox: {read: ["${GHIDRA_INSTALL_DIR}", "${JAVA_HOME}"]}
  - name: rea-directed
    extends: rea
    prompt_add: Inspect the program with the REA tools.

questions:
  - {id: t01, target: t01, split: dev}
  - {id: t02, target: t02, split: dev}
  - {id: t03, target: t03, split: dev}
  - {id: t04, target: t04, split: heldout}
  - {id: t05, target: t05, split: dev}
  - {id: t06, target: t06, split: dev}
  - {id: t07, target: t07, split: heldout}
  - {id: t08, target: t08, split: dev}
  - {id: t09, target: t09, split: dev}
  - {id: t10, target: t10, split: heldout}
  - {id: p01, target: p01, split: dev}
  - {id: p02, target: p02, split: dev}
  - {id: p03, target: p03, split: heldout}
  - {id: p04, target: p04, split: dev}
  - {id: p05, target: p05, split: heldout}
  - {id: p06, target: p06, split: heldout}
  - {id: p07, target: p07, split: dev}
  - {id: p08, target: p08, split: dev}
  - {id: p09, target: p09, split: dev}
  - id: p09b
    target: p09
    tier: build-info
    split: dev
    prompt_add: Also name its main module, and the versions of the compiler and the libraries that it was built with.
  - {id: p10, target: p10, split: dev}

rules: {direction_share: 0.8, accuracy_gap: 2}

# Only for `reastudy paper`; see docs/report.md.
report:
  title: Does REA help an agent to explain a compiled program?
  about:
    - >-
      REA is an MCP server and a skill that let an agent drive a decompiler. This study asks whether it makes
      an agent's explanation of a program more correct, and whether the agent says what cannot be told from
      the program. The method is that of Mohamed Ansar's report "My Take on REA" (20 October 2026); the
      programs, keys and wording are this study's own.
  directed: [rea-directed]
  focus: [p09b]
  second_hand:
    - subject: Accuracy in the leanrea benchmark
      says: REA scored 75 of 75, leanrea's own skill 74, and no help 67.
      source: &leanrea the leanrea benchmark (16 October 2026; 12 runs per set-up), as quoted in "My Take on REA"
    - subject: Time, turns and cost in the leanrea benchmark
      says: REA took 627 s, 124 turns and $3.36, against 479 s, 81 turns and $2.21.
      source: *leanrea
    - subject: One look-up of Go build information in the leanrea benchmark
      says: It took 0.56 s against 0.06 s.
      source: *leanrea
  licences:
    - {name: REA, licence: MIT, source: morluto/rea at version 3.1.0}
    - {name: Ghidra, licence: Apache-2.0}
    - {name: Claude Code, licence: Anthropic's own terms}
  not_claimed:
    - That REA helps or hinders on large or protected programs, which these are not.
