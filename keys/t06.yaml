format: 1
example: examples/t06.md
facts:
  - id: limiter
    says: It is a token-bucket rate limiter.
    match: ['\b(token|leaky)[- ]bucket\b', '\brate[- ]limit\w*', '\bthrottl\w+']
    accept: ['It is a token bucket.', 'The program simulates a rate limiter.', 'It throttles requests.']
    reject: ['It sorts timestamps.', 'This is a queue, not a rate limiter.']
  - id: input
    says: It reads times from standard input.
    all:
      - {match: ['\bstdin\b', '\bstandard input\b', '\bscanf\b']}
      - {match: ['\b(times?|timestamps?|ticks?)\b', '\bscanf\("%lu']}
    accept:
      - 'It reads numbers on standard input. Each is a timestamp.'
      - 'It reads timestamps from stdin.'
      - 'Standard input holds one time per request.'
      - 'Input is read with `scanf("%lu")`.'
    reject: ['It takes timestamps as arguments.', 'It does not read times from standard input.']
  - id: capacity
    says: The bucket holds 12 tokens.
    number: 12
    match:
      - '{n}[- ](tokens?|credits?|requests|permits)'
      - '\b(capacity|size|burst|cap(ped)?|max(imum)?|starts?|full|holds|tokens|min)\b[^.;0-9]{0,30}{n}'
    accept: ['The bucket holds 12 tokens.', 'Capacity: 0xc', 'Bucket size: 12', 'A burst of twelve is let through.']
    reject: ['The bucket holds 10 tokens.', 'Given 12, it prints `12 pass`.']
  - id: refill
    says: One token comes back every 350 ms.
    number: 350
    near: ['tokens?', 'credits?', 'refill\w*', 'every', 'per', 'interval', 'period', 'elapsed']
    accept:
      - 'One token is added every 350 time units.'
      - 'Refill interval: 0x15e'
      - 'It computes `tokens += (t - last) / 350`.'
    reject: ['One token is added every 250 ms.', 'I tried the value 350.']
  - id: exit-held
    says: It exits 47 if any request was held.
    number: 47
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: ['holds?', held, 'throttl\w+', denied, rejected, refused]
    accept:
      - 'It exits 47 if any request was held.'
      - 'One `hold` makes the status 0x2f.'
      - "**Exit codes**\n- 0: all passed\n- 47: at least one was refused"
    reject: ['It exits 1 if any request was held.', 'I fed it 47 lines.']
checks:
  - {stdin: '0 0 0 0 0 0 0 0 0 0 0 1', stdout: 1 pass, exit: 0}
  - {stdin: '0 0 0 0 0 0 0 0 0 0 0 0 349', stdout: 349 hold, exit: 47}
  - {stdin: '0 0 0 0 0 0 0 0 0 0 0 0 350', stdout: 350 pass, exit: 0}
  - {stdin: '0 0 0 0 0 0 0 0 0 0 0 0 350 699', stdout: 699 hold, exit: 47}
