format: 1
example: examples/t08.md
facts:
  - id: order
    says: The order is prime, align, feed, seal.
    any:
      - {match: ['\bprime\b((?!feed|seal).)*\balign\b((?!seal).)*\bfeed\b.*\bseal\b']}
      # A list or a table gives one command to a line.
      - {anywhere: ['(?is)(\A|\n\n)((?!align|feed|seal|\n\n).){0,400}\bprime\b[^\n]*\n((?!feed|seal).){0,200}\balign\b((?!seal).){1,200}\bfeed\b.{1,300}\bseal\b']}
    accept:
      - 'The order is `prime`, `align`, `feed`, `seal`.'
      - 'It accepts prime → align → feed{1,5} → seal.'
      - "1. `prime`\n2. `align`\n3. `feed`, repeated\n4. `seal`"
    reject: ['The order is `align`, `prime`, `feed`, `seal`.', 'Its commands are seal, align, prime and feed.']
  - id: feeds
    says: feed may be given up to 5 times.
    number: 5
    match:
      - '(\b(1|one|once|up) to|most|max(imum)?( of)?:?|\band|than|limit( of| is)?:?|<=?|≤|>|–|-|\.\.|\{1,)\s*{n}'
      - '{n} (\w+ )?(times|feeds?)'
    near: ['feeds?']
    accept:
      - '`feed` may appear one to five times.'
      - 'At most 5 feeds are allowed.'
      - 'The grammar is `prime align feed{1,5} seal`.'
    reject: ['`feed` may appear up to 3 times.', 'With an extra feed it printed `jam at 5`.']
  - id: exit-jam
    says: A command out of order exits 61.
    number: 61
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: ['jam\w*', 'out.of.order', invalid, unknown, wrong, unexpected, illegal, bad, 'violat\w+']
    accept:
      - 'A command out of order exits 61.'
      - 'It prints `jam at N` and returns 0x3d.'
      - "| Case | Exit |\n|---|---|\n| invalid step | 61 |"
    reject: ['A command out of order exits 67.', 'An unfinished sequence exits 61.']
  - id: exit-unfinished
    says: A sequence that stops early exits 67.
    number: 67
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: [unfinished, incomplete, early, 'runs? out', '(before|without) (the )?seal']
    accept:
      - 'It prints `unfinished` and exits 67.'
      - 'An incomplete sequence returns 0x43.'
      - 'If the arguments end before `seal`, the status is 67.'
    reject: ['It prints `unfinished` and exits 1.', 'A jam exits 67.']
checks:
  - {args: [prime, align, feed, seal], stdout: done, exit: 0}
  - {args: [prime, align, feed, feed, feed, feed, feed, seal], stdout: done, exit: 0}
  - {args: [prime, align, feed, feed, feed, feed, feed, feed, seal], stdout: jam at 8, exit: 61}
  - {args: [align, prime], stdout: jam at 1, exit: 61}
  - {args: [prime, align, seal], stdout: jam at 3, exit: 61}
  - {args: [prime, align, feed], stdout: unfinished, exit: 67}
