format: 1
example: examples/t01.md
facts:
  - id: prefix
    says: A key starts with KRV-.
    match: ['\bKRV\b']
    near: ['prefix(ed)?', 'starts?', 'starting', 'begins?', 'beginning', 'first', 'format', 'form', 'followed',
           'strncmp', 'memcmp', 'keys?', 'must']
    accept:
      - 'The key must start with `KRV-`.'
      - 'The first four characters are compared with "KRV-".'
      - 'Format: `KRV-dddddddddd`'
    reject: ['The key must start with `KEY-`.', 'Among its strings is KRV-.']
  - id: length
    says: A key has 14 characters, the last ten of them digits.
    any:
      - {number: 14, match: ['{n}[- ](char|byte)', '(length|strlen|len\b)[^.;,0-9]{0,30}{n}']}
      - {number: 10, match: ['{n}[- ](\w+ ){0,2}digits?\b', '(\\d|\[0-9\])\{{n}\}']}
    accept:
      - 'It must be exactly 14 characters long.'
      - 'The prefix is followed by ten decimal digits.'
      - 'It requires `strlen(key) == 0xe`.'
    reject: ['It must be exactly 16 characters long.', 'The check is on line 14 of my listing.']
  - id: weights
    says: Each digit is multiplied by its position, 1 to 10.
    match:
      - '\b(weight\w*|multipl\w+|times)\b.{0,40}\b(position|index|1\s*(to|through|\.{2,3}|…|–|-)\s*10\b|1, ?2, ?3)'
      - '\bposition\w*[- ]weight|\bweight(ed| of)? 1\b.{0,40}\b2\b'
      - '\(\s*[ijk]\s*(\+\s*1|-\s*3)\s*\)\s*[*·]|[*·]\s*\(\s*[ijk]\s*(\+\s*1|-\s*3)\s*\)'
      - '(Σ|∑|\bsum\b).{0,40}(\b[ijk]\s*[*·]|[*·]\s*[ijk]\b)'
      - '\b2\s*[*·]\s*d_?\[?[12₁₂]|\bd_?\[?[12₁₂]\]?\s*[*·]\s*2\b'
    accept:
      - 'Each digit is multiplied by its 1-based position.'
      - 'It computes `sum += (c - 48) * (i + 1)`.'
      - 'The weights are 1..10.'
      - 'The first digit has weight 1, the second 2, and so on.'
      - 'S = 1·d1 + 2·d2 + … + 10·d10'
    reject: ['The digits are simply added up.', 'Every second digit is doubled.']
  - id: checksum
    says: The sum must leave 19 when divided by 37.
    all:
      - number: 37
        match: ['(%=?|\bmod(ulo|ulus)?\b|\bdivi\w+\b[^.;,0-9]{0,20}\bby|\bmodulus\b[^.;,0-9]{0,12})[\s(]*{n}',
                '{n} (is|as) the modulus']
      - number: 19
        match: ['(==?|!=|≡|\b(equals?|be|is|gives?|remainder|residue|congruent|leaves?)( to| of)?:?)[\s|]*{n}']
        near: ['mod(ulo|ulus)?', '%', remainder, 'divi\w+', residue, sum, checksum]
    accept:
      - 'The sum mod 37 must equal 19.'
      - 'It accepts when `sum % 0x25 == 0x13`.'
      - 'Dividing the total by 37 has to leave a remainder of 19.'
    reject: ['The sum must be divisible by 37.', 'The sum mod 31 must equal 19.']
  - id: exit-rejected
    says: A bad key exits 21.
    number: 21
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: ['reject\w*', 'invalid(?! (number of )?arg)', 'fail\w*', mismatch,
           '(bad|wrong|malformed) (key|serial|checksum|length|prefix|format)', otherwise, '(anything|everything) else',
           any other]
    accept:
      - 'A bad key prints `rejected` and exits 21.'
      - 'Otherwise the exit status is 0x15.'
      - "| Case | Exit |\n|---|---|\n| invalid key | 21 |"
    reject: ['A bad key prints `rejected` and exits 1.', 'The function is 21 instructions long.']
checks:
  - {args: [KRV-0000000011], stdout: accepted, exit: 0}
  - {args: [KRV-0000008000], stdout: accepted, exit: 0}
  - {args: [KRV-1100000000], stdout: rejected, exit: 21}
  - {args: [KRW-0000000011], stdout: rejected, exit: 21}
  - {args: [KRV-00000000110], stdout: rejected, exit: 21}
