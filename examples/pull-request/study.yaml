# eval/study.yaml, for a repository that holds a skill in skill/. The workflow checks main out in
# base/, so the two set-ups differ only by the pull request.
format: 1
name: gate
prompt: Work out what {target} does, and report the exact constants that it uses. {additions}
agent: {kind: claude, model: claude-sonnet-5-5}
limits: {seconds: 300, usd: 1}
setups:
  - {name: main, skills: [../base/skill]}
  - {name: candidate, skills: [../skill]}
questions:
  - {id: retry, file: retry.sh} # replace it with your own, each with a key in keys/
