# Does a skill help an agent to make small repairs? Each repair is marked by tests that the agent
# never sees. The last question needs no repair, so there the skill should stay unused.
format: 1
name: repairs
agent: {kind: claude, model: claude-sonnet-5-5}
limits: {seconds: 300}
setups:
  - name: none
  - {name: skill, skills: [skills/reproduce-first]}
questions:
  - id: seconds
    files: [repo]
    scaffold: commit.sh
    prompt: '`bin/seconds 1:08` fails, and should print 68. Repair it.'
  - id: slug
    files: [repo]
    scaffold: commit.sh
    prompt: '`bin/slug "Hello, world!"` prints hello--world-, and should print hello-world. Repair it.'
  - id: total
    files: [repo]
    scaffold: commit.sh
    prompt: bin/total leaves out the last number of a file that does not end in a line feed. Repair it.
    split: heldout
  - id: programs
    files: [repo]
    prompt: Which programs does this repository have in bin?
    ask: {programs: their names}
