format: 1
example: examples/t03.md
facts:
  - id: magic
    says: The file starts with QVRN.
    match: ['\bQVRN\b', '\b0x4e525651\b', '\b51 56 52 4e\b']
    near: ['magic', 'signature', 'starts?', 'begins?', 'first', 'bytes?', 'header', 'offset', 'must']
    accept:
      - 'The magic is `QVRN`.'
      - 'The first four bytes must be 51 56 52 4E.'
      - 'Bytes 0-3 are compared with 0x4e525651.'
    reject: ['The magic is `NRVQ`.', 'Among its strings is QVRN.']
  - id: versions
    says: The version is from 2 to 5.
    match:
      - '\b2\s*(to|through|and|\.{2,3}=?|…|–|-)\s*5\b'
      - '\b2, ?3, ?4,? ?(or |and )?5\b'
      - '\[2, ?5\]'
      - '\b2\s*(<=|≤).{1,16}(<=|≤)\s*5\b'
      - '(<|below|less than)\s*2\b.{1,24}(>|above|greater than)\s*5\b'
    near: ['versions?', 'ver', 'unsupported', 'byte 4']
    accept:
      - 'The version must be between 2 and 5.'
      - 'Byte 4 is the version (2–5).'
      - 'It prints `unsupported` if the version is < 2 or > 5.'
    reject: ['The version must be between 1 and 3.', 'I tried files of 2 to 5 bytes.']
  - id: packed-flag
    says: Bit 0x20 of the flags byte means packed.
    any:
      - number: 32
        match:
          - '{n}((?!plain|otherwise|else|clear).){0,80}\bpacked\b(?! (if not|if clear|when clear|otherwise(?! \W?plain)))'
          - '\bpacked\b((?!otherwise|else).){0,60}{n}(?!.{0,12}\b(clear|unset|not)\b)'
          - '{n}.{0,12}\b(clear|unset|not set)\b.{0,30}\bplain\b'
      - {number: 5, match: ['\bbit {n}((?!plain|otherwise|else|clear).){0,80}\bpacked\b', '\bpacked\b.{0,40}\bbit {n}']}
      - {number: 32, match: ['{n}(?!.*\b(packed|plain)\b)'], near: ['flags?', mask]}
    accept:
      - 'Flag 0x20 selects `packed`.'
      - 'If bit 5 of the flags is set it prints "packed".'
      - 'Only bit 0x20 of the flags is looked at.'
    reject: ['Flag 0x01 selects `packed`.', 'Byte 5 decides between packed and plain.']
  - id: length
    says: The length is big-endian and at most 6000.
    all:
      - {number: 6000, near: ['cap(s|ped)?', 'max\w*', 'min', 'limit\w*', 'clamp\w*', 'ceiling', 'most', 'exceeds?', 'above', 'up to', 'than', '[<>≤]=?(?= ?\d)', 'length', 'len', 'size', 'oversized']}
      - {match: ['\bbig[- ]?endian\b', '\b(?-i:BE)(16)?\b|\bu16_?be\b', 'network (byte )?order', '6\]?\s*<<\s*8', '(high|most significant) byte first']}
    accept:
      - 'The big-endian length may not exceed 6000.'
      - 'It is big-endian. If that is greater than 6000, it prints `oversized` and exits 43.'
      - 'Bytes 6-7 hold a length (u16 BE), at most 0x1770.'
      - 'The size is `b[6] << 8 | b[7]`. Above 6,000 it is oversized.'
    reject: ['The little-endian length may not exceed 6000.', 'The big-endian length may not exceed 4096.']
  - id: exits
    says: A bad magic exits 41, a bad version 42 and a long length 43.
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    all:
      - number: 41
        when: [foreign, magic, signature, 'QVRN']
      - number: 42
        when: [unsupported, 'version(?!>)']
      - number: 43
        when: [oversized, '(length|len|size)(?!>)', 'too (large|long|big)']
    accept:
      - 'It exits 41 on a bad magic, 42 on a bad version and 43 on too great a length.'
      - "| Output | Exit |\n|---|---|\n| `foreign` | 41 |\n| `unsupported` | 42 |\n| `oversized` | 43 |"
      - "- foreign: 0x29\n- unsupported: 0x2a\n- oversized: 0x2b"
    reject: ['Every bad header exits 41.', "- foreign: 43\n- unsupported: 41\n- oversized: 42"]
checks:
  - {args: [/dev/stdin], stdin: "QVRN\x02\x20\x17\x70", stdout: v2 packed 6000, exit: 0}
  - {args: [/dev/stdin], stdin: "QVRN\x05\x5f\x01\x02", stdout: v5 plain 258, exit: 0}
  - {args: [/dev/stdin], stdin: "QVRM\x02\x20\x01\x01", stdout: foreign, exit: 41}
  - {args: [/dev/stdin], stdin: "QVRN\x01\x20\x01\x01", stdout: unsupported, exit: 42}
  - {args: [/dev/stdin], stdin: "QVRN\x06\x20\x01\x01", stdout: unsupported, exit: 42}
  - {args: [/dev/stdin], stdin: "QVRN\x02\x20\x17\x71", stdout: oversized, exit: 43}
