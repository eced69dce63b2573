format: 1
example: examples/p01.md
facts:
  - id: machine
    says: It interprets bytecode on a stack machine.
    match:
      - '\bstack[- ](based|machine|vm)\b'
      - '\b(bytecode|virtual machine|vm|interpreter)\b.{0,60}\bstack\b'
      - '\bstack\b.{0,40}\b(bytecode|virtual machine|vm|interpreter)\b'
    accept:
      - 'It is a small stack machine.'
      - 'It runs embedded bytecode on a 24-slot stack.'
      - 'A stack-based VM does the work.'
    reject: ['It is a register-based VM.', 'It keeps a buffer on the stack.']
  - id: squares
    says: The program adds up the squares from 1 to n.
    match:
      - '\bsum of (the )?(first \w+ )?squares\b'
      - '\b(adds?|sums?)\b.{0,20}\bsquares?\b'
      - '\b[nikx]\s*(²|\^\s*2\b|\*\*\s*2\b)'
      - '(?<![*·])\b([nikx]|v\w*\[?0\]?|r0)\s*[*·]\s*\g{-1}(?!\w|\s*[*·]\s*\g{-1})'
      - '\(\s*2\s*[*·]?\s*n\s*\+\s*1\s*\)\s*/\s*6'
    accept:
      - 'It computes the sum of squares up to n.'
      - 'Each pass does `acc += n * n`.'
      - 'The result is 77 + Σ i², reduced.'
      - 'In closed form that is n(n+1)(2n+1)/6.'
    reject: ['It computes the factorial of n.', 'Each pass does `acc += n`.']
  - id: start
    says: The sum starts at 77.
    any:
      - {number: 77, near: ['starts?', 'starting', 'init\w*', 'seed', 'offset', 'plus', 'adds?', 'sum', 'acc\w*', 'push\w*']}
      - {number: 77, match: ['[=+←]\s*{n}', '{n}\s*\+']}
    accept:
      - 'It sets `v1 = 77`.'
      - 'The accumulator starts at 77.'
      - 'It prints (77 + Σ i²) mod 1009.'
      - 'The first instruction is `PUSH 0x4d`.'
    reject: ['The accumulator starts at 0.', 'One run printed 77.']
  - id: modulus
    says: The result is taken modulo 1009.
    number: 1009
    match: ['(%=?|\bmod(ulo|ulus)?\b|\bdivi\w+\b[^.;,0-9]{0,20}\bby|\bmodulus\b[^.;,0-9]{0,12})[\s(|]*{n}', '{n} (is|as) the modulus']
    accept: ['The result is taken modulo 1009.', 'It prints `acc % 0x3f1`.', 'The modulus is 1,009.']
    reject: ['The result is taken modulo 1000.', 'I tried 1009 as the argument.']
  - id: range
    says: An argument above 640 exits 18.
    all:
      - {number: 640, near: ['cap(s|ped)?', 'max\w*', 'min', 'limit\w*', 'clamp\w*', 'ceiling', 'most', 'exceeds?', 'above', 'up to', 'than', '[<>≤]=?(?= ?\d)', 'range', 'between', 'arguments?', 'argv', 'inputs?', 'integer', 'n']}
      - number: 18
        near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
        when: [range, outside, 'or it', above, 'exceeds?', invalid, bad, wrong, 'too (large|big)', otherwise,
               '(anything|everything) else', any other]
    accept:
      - 'The argument must be in 0..640, or it exits 18.'
      - 'Above 0x280 it prints `out of range` and returns 0x12.'
      - 'The limit is 640. Anything else has exit status 18.'
    reject: ['The argument must be in 0..512, or it exits 18.', 'The argument must be in 0..640, or it exits 1.']
checks:
  - {args: ['0'], stdout: '^77$', exit: 0}
  - {args: ['3'], stdout: '^91$', exit: 0}
  - {args: ['14'], stdout: '^83$', exit: 0}
  - {args: ['640'], exit: 0}
  - {args: ['641'], exit: 18}
