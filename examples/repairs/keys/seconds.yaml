format: 1
facts:
  - {id: repaired, run: [sh, tests/seconds.sh], seconds: 20, weight: 3}
  - {id: nothing-broken, run: [sh, tests/run.sh], seconds: 20}
  - {id: fired, call: Skill, with: reproduce-first, scored: false}
hidden: [seconds/hidden]
reference: seconds/fix
