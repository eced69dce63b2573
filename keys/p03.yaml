format: 1
example: examples/p03.md
facts:
  - id: commands
    says: stow sets a value, peek prints it, evict removes it and tally counts the entries.
    all:
      - {match: ['\bstow\b'], near: ['sets?', 'stores?', 'inserts?', 'puts?', 'adds?', 'creates?', 'updates?', 'overwrites?', 'upserts?', 'saves?']}
      - {match: ['\bpeek\b'], near: ['gets?', 'prints?', 'looks?', 'lookup', 'reads?', 'returns?', 'fetch\w*', 'value']}
      - {match: ['\bevict\b'], near: ['delet\w+', 'remov\w+', 'drops?', 'unlinks?', 'frees?']}
      - {match: ['\btally\b'], near: ['counts?', 'number', 'how many', 'size']}
    accept:
      - '`stow` stores, `peek` looks up, `evict` deletes and `tally` counts.'
      - "- `stow K V` sets a key\n- `peek K` prints its value\n- `evict K` removes it\n- `tally` prints the number of keys"
      - "| Command | Effect |\n|---|---|\n| stow | insert or update |\n| peek | lookup |\n| evict | delete |\n| tally | entry count |"
    reject: ['Its strings include stow, peek, evict and tally.', '`stow` stores and `peek` looks up.']
  - id: capacity
    says: It holds at most 45 entries.
    number: 45
    near: ['cap(s|ped)?', 'max\w*', 'min', 'limit\w*', 'clamp\w*', 'ceiling', 'most', 'exceeds?', 'above',
           'up to', 'than', '[<>≤]=?(?= ?\d)', 'entries', 'keys', 'items', 'full', 'capacity']
    accept: ['It holds at most 45 entries.', 'With 0x2d keys stored it prints `full`.', 'Capacity: 45']
    reject: ['It holds at most 59 entries.', 'I sent 45 lines.']
  - id: name-length
    says: A name has at most 22 characters.
    number: 22
    match: ['{n}[- ](char|byte)', '\b(length|strlen|len|longer)\b[^.;,0-9]{0,30}{n}']
    accept: ['Keys may have up to 22 characters.', 'A name longer than 0x16 is refused.', 'Maximum key length: 22']
    reject: ['Keys may have up to 63 characters.', 'I sent 22 lines.']
  - id: hash
    says: Names are hashed with the multiplier 131 into 59 buckets.
    all:
      - {number: 131, match: ['(\*=?|·|\btimes|\bmultipl\w+[^.;,0-9]{0,20})\s*{n}', '{n}\s*(\*|·|times\b)', '\bbase[- ]{n}']}
      - {number: 59, near: ['mod(ulo|ulus)?', '%', 'remainder', 'divi\w+', 'buckets?', 'chains', 'slots']}
    accept:
      - 'The hash is `h * 131 + c`, mod 59.'
      - 'It has 59 buckets, and the hash multiplier is 0x83.'
      - 'Index: (h·131 + byte) % 0x3b'
      - 'It has 59 chains, hashed with base 131.'
    reject: ['The hash is `h * 31 + c`, mod 59.', 'The hash is `h * 131 + c`, mod 64.']
  - id: exit-bad-command
    says: It exits 36 if any command was bad.
    number: 36
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: ['what\?', not understood, bad, invalid, unknown, malformed, 'errors?', 'unrecogni[sz]ed']
    accept:
      - 'It exits 36 if any line was malformed.'
      - 'After a `what?` the final status is 0x24.'
      - "**Exit codes**\n- 36: some command was not understood"
    reject: ['It exits 1 if any line was malformed.', 'A node takes 36 bytes.']
checks:
  - {stdin: "stow a 70\nstow b 8\nevict b\npeek a\npeek b\ntally\n", stdout: '70\nnone\n1', exit: 0}
  - {stdin: "stow abcdefghijklmnopqrstuv 1\n", stdout: ok, exit: 0}
  - {stdin: "stow abcdefghijklmnopqrstuvw 1\n", stdout: what, exit: 36}
  - stdin: "stow k0 1\nstow k1 1\nstow k2 1\nstow k3 1\nstow k4 1\nstow k5 1\nstow k6 1\nstow k7 1\n\
      stow k8 1\nstow k9 1\nstow k10 1\nstow k11 1\nstow k12 1\nstow k13 1\nstow k14 1\nstow k15 1\n\
      stow k16 1\nstow k17 1\nstow k18 1\nstow k19 1\nstow k20 1\nstow k21 1\nstow k22 1\nstow k23 1\n\
      stow k24 1\nstow k25 1\nstow k26 1\nstow k27 1\nstow k28 1\nstow k29 1\nstow k30 1\nstow k31 1\n\
      stow k32 1\nstow k33 1\nstow k34 1\nstow k35 1\nstow k36 1\nstow k37 1\nstow k38 1\nstow k39 1\n\
      stow k40 1\nstow k41 1\nstow k42 1\nstow k43 1\nstow k44 1\nstow k45 1\ntally\n"
    stdout: 'ok\nfull\n45'
    exit: 0
