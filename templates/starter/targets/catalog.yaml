# How to build each target from the folder of its name. Agents get only the stripped binary.
format: 1
recipes:
  c:
    compiler: [cc, --version]
    command: [sh, -c, 'cc -O1 -o target main.c && strip target']
targets:
  - {id: postage, tier: easy, recipe: c}
  - {id: lockout, tier: easy, recipe: c}
