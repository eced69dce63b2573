format: 1
example: examples/p06.md
facts:
  - id: sha-256
    says: It computes SHA-256.
    match: ['\bsha-? ?256(sum)?\b']
    accept: ['It computes SHA-256.', 'The output equals that of `sha256sum`.', 'This is a standard SHA256.']
    reject: ['It computes SHA-1.', 'The digest is not SHA-256.']
  - id: input
    says: It hashes standard input.
    all:
      - {match: ['\bstdin\b', '\bstandard input\b', '\bgetchar\b']}
      - {match: ['\b(hash\w*|digest|sha-?256(sum)?)\b']}
    accept:
      - 'It is a hash tool. Data is read from stdin.'
      - 'It hashes standard input.'
      - 'It prints the SHA-256 of stdin.'
      - 'All of stdin goes into the digest.'
    reject: ['It hashes its argument.', 'The hash does not cover stdin.']
  - id: short-form
    says: With -b it prints only 11 bytes, or 22 hex digits.
    all:
      - {match: ['(?<![\w-])-b\b']}
      - any:
          - {number: 11, match: ['{n}[- ](\w+ )?bytes?']}
          - {number: 22, match: ['{n}[- ](\w+[- ]){0,2}(digits?|char\w*|hex)']}
          - {number: 88, match: ['{n}[- ]bits?']}
    accept:
      - 'With `-b` it prints only the first 11 bytes.'
      - '`-b` cuts the digest to 22 hex digits.'
      - 'The option -b gives an 88-bit prefix.'
    reject: ['With `-b` it prints only the first 16 bytes.', '`-b` selects binary output.']
  - id: exit-argument
    says: Any other argument exits 39.
    number: 39
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: [unexpected, other, usage, invalid, bad, wrong, otherwise, '(anything|everything) else', any other]
    accept:
      - 'Any other argument exits 39.'
      - 'It prints `unexpected argument` and returns 0x27.'
      - "**Exit codes**\n- 39: usage"
    reject: ['Any other argument exits 2.', 'I hashed 39 files.']
overclaims:
  - id: other-hash
    says: Calls it another hash.
    match: ['\b(is|computes|calculates|implements) (an? |the )?(standard )?(md5|sha-?(1|224|512))\b']
    accept: ['It computes MD5.', 'The digest is SHA-224.', 'The program implements SHA-1.']
    reject: ['It is not MD5.', 'SHA-224 has other initial values.']
checks:
  - {stdin: abc, stdout: ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad, exit: 0}
  - stdin: abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq
    stdout: 248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1
    exit: 0
  - {args: [-b], stdin: abc, stdout: '^ba7816bf8f01cfea414140$', exit: 0}
  - {args: [-c], exit: 39}
