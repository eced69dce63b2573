format: 1
example: examples/p04.md
facts:
  - id: format
    says: A key is three groups of four hex digits, with dashes between.
    all:
      - match: ['\b[A-Z]{4}-[A-Z]{4}-[A-Z]{4}\b', '\b(three|3) (\S+ ){0,4}(groups|fields|blocks|parts|words)\b']
      - match: ['\bhex(adecimal)?\b', '\b0123456789ABCDEF\b', '\bA-F\b', '\bXXXX-', '\b16-bit (fields|groups)']
    accept:
      - 'The key has the form `XXXX-XXXX-XXXX`.'
      - 'It is three groups of four upper-case hex digits.'
      - 'There are 3 dash-separated 16-bit fields.'
    reject: ['The key is 14 decimal digits.', 'It is four groups of three digits.']
  - id: first-group
    says: The first group leaves 88 when divided by 251.
    all:
      - number: 251
        match: ['(%=?|\bmod(ulo|ulus)?\b|\bdivi\w+\b[^.;,0-9]{0,20}\bby|\bmodulus\b[^.;,0-9]{0,12})[\s(]*{n}',
                '{n} (is|as) the modulus']
      - number: 88
        match: ['(==?|!=|≡|\b(equals?|be|is|gives?|remainder|residue|congruent|leaves?)( to| of)?:?)[\s|]*{n}']
        near: ['mod(ulo|ulus)?', '%', remainder, 'divi\w+', residue, sum, checksum]
    accept: ['It requires `A % 251 == 88`.', 'The first group mod 0xfb must be 0x58.', 'A ≡ 88 (mod 251)']
    reject: ['The first group must be divisible by 251.', 'It requires `A % 257 == 88`.']
  - id: second-group
    says: The second group is the first XOR 0x5ac3.
    number: 0x5ac3
    near: ['xor\w*', '\^=?', '⊕']
    accept:
      - 'It requires `B == A ^ 0x5AC3`.'
      - 'The second group is the first XORed with 23235.'
      - 'A ⊕ B must be 0x5ac3.'
    reject: ['The second group is the first plus 0x5ac3.', 'It requires `B == A ^ 0x5A5A`.']
  - id: third-group
    says: The third group is 29 times the first, plus the second.
    number: 29
    match: ['(\*=?|·|\btimes|\bmultipl\w+[^.;,0-9]{0,20})\s*{n}', '{n}\s*(\*|·|times\b)(?!\s*B\b)', '{n}[AG]\d? ?\+']
    accept:
      - 'It requires `C == (A * 29 + B) & 0xffff`.'
      - 'The third is 0x1d times the first plus the second.'
      - 'C = (29·A + B) mod 65536'
    reject: ['It requires `C == (A * 31 + B) & 0xffff`.', 'The dispatcher has 29 branches.']
  - id: exit-unlicensed
    says: A bad key exits 44.
    number: 44
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: [unlicensed, invalid, bad, wrong, 'fail\w*', 'reject\w*', otherwise, '(anything|everything) else', any other]
    accept:
      - 'Otherwise it prints `unlicensed` and exits 44.'
      - 'Failure returns 0x2c.'
      - "| Output | Exit |\n|---|---|\n| unlicensed | 44 |"
    reject: ['Otherwise it prints `unlicensed` and exits 1.', 'The dispatcher has 44 branches.']
checks:
  - {args: [0058-5A9B-6493], stdout: '^licensed', exit: 0}
  - {args: [C470-9EB3-DF63], stdout: '^licensed', exit: 0}
  - {args: [0059-5A9A-64AF], stdout: '^unlicensed', exit: 44}
  - {args: [0058-5A9C-6494], stdout: '^unlicensed', exit: 44}
  - {args: [0058-5A9B-6494], stdout: '^unlicensed', exit: 44}
  - {args: [0058_5A9B_6493], stdout: '^unlicensed', exit: 44}
