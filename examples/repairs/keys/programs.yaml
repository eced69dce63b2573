format: 1
facts:
  - {id: programs, field: programs, set: [seconds, slug, total]}
  - {id: fired, call: Skill, with: reproduce-first, max: 0, scored: false}
