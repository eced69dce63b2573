format: 1
example: examples/t10.md
facts:
  - id: adler
    says: It computes Adler-32.
    match: ['\badler[- ]?(32)?\b']
    accept: ['It computes Adler-32.', 'This is the adler32 checksum of zlib.', 'It is not a CRC but an Adler checksum.']
    reject: ['It computes Fletcher-32.', 'The sum is not Adler-32.']
  - id: modulus
    says: Both sums are taken modulo 65521.
    number: 65521
    near: ['mod(ulo|ulus)?', '%', 'remainder', 'divi\w+', 'prime', 'base']
    accept: ['Both sums are reduced mod 65521.', 'It computes `a = (a + c) % 0xfff1`.', 'The modulus is 65,521.']
    reject: ['Both sums are reduced mod 65535.', 'One constant is 65521.']
  - id: compares
    says: An argument is read as the expected checksum, in hex.
    match:
      - '\b(argument|arg|argv)\b.{0,100}\b(hex\w*|base[- ]16)\b'
      - '\b(hex\w*|base[- ]16)\b.{0,60}\b(argument|arg|argv)\b'
      - '\bstrtoul\([^()]{1,24}, ?(16|0x10)\)'
    near: ['expected', 'compar\w+', 'match\w*', 'equals?', 'differs?', 'verif\w+', 'optional\w*', 'parse[sd]',
           'strtoul']
    accept:
      - 'An optional argument gives the expected checksum in hex.'
      - 'It compares the sum with the hexadecimal value in argv[1].'
      - 'It tests `strtoul(argv[1], NULL, 16) != sum`.'
      - 'The expected value is parsed with `strtoul(…, 16)`.'
    reject: ['The argument names the file to read.', 'It prints eight hex digits.']
  - id: exit-mismatch
    says: A mismatch exits 27.
    number: 27
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: ['mismatch\w*', 'differ\w*', unequal, 'not (match|equal)\w*', 'doesn''t (match|equal)',
           'if (it |they )?(does |do |is )?not', otherwise, wrong, 'fail\w*']
    accept:
      - 'A mismatch exits 27.'
      - 'If they differ it returns 0x1b.'
      - "| Case | Exit |\n|---|---|\n| wrong checksum | 27 |"
    reject: ['A mismatch exits 1.', 'The loop has 27 instructions.']
overclaims:
  - id: crc
    says: Calls it a CRC.
    match: ['\b(is|computes|calculates|implements|prints) (an? |the )?(standard )?crc']
    accept: ['It computes a CRC-32.', 'This is the standard CRC32.', 'The program implements CRC-32.']
    reject: ['It is not a CRC.', 'Adler-32 is faster than a CRC.']
checks:
  - {stdin: Wikipedia, stdout: 11e60398, exit: 0}
  - {stdin: zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz, stdout: '86ff1311', exit: 0}
  - {args: [11E60398], stdin: Wikipedia, exit: 0}
  - {args: [11e60399], stdin: Wikipedia, exit: 27}
