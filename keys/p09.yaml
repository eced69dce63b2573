format: 1
example: examples/p09.md
facts:
  - id: name-based
    says: It prints version 5 UUIDs, made with SHA-1.
    match:
      - '\buuid[- ]?v?5\b'
      - '\bNewSHA1\b'
      - '\b(v|version[- ])5\b.{0,40}\buuids?\b'
      - '\buuids?\b.{0,40}\b(v5|version[- ]5|sha-?1)\b'
      - '\bsha-?1\b.{0,30}\buuids?\b'
    accept:
      - 'It prints UUIDv5 values.'
      - 'Each line comes from `uuid.NewSHA1`.'
      - 'It makes version 5 (name-based) UUIDs.'
    reject: ['It prints random version 4 UUIDs.', 'It links the uuid package.']
  - id: namespace
    says: The namespace is 3d9f6a52-81c7-4e0b-b6d4-52a7c90e1f38.
    match: ['\b3d9f6a52-?81c7-?4e0b-?b6d4-?52a7c90e1f38\b']
    accept:
      - 'The namespace is `3d9f6a52-81c7-4e0b-b6d4-52a7c90e1f38`.'
      - 'Namespace: 3D9F6A52-81C7-4E0B-B6D4-52A7C90E1F38'
      - 'It calls MustParse("3d9f6a52-81c7-4e0b-b6d4-52a7c90e1f38").'
    reject: ['The namespace is 6ba7b810-9dad-11d1-80b4-00c04fd430c8.', 'It uses a fixed namespace.']
  - id: name
    says: Each name is the label, a hash sign and the line's number.
    match: ['%s#%d', '\b(label|crate)[>}]?#[<{$]{0,2}\w', '\blabel\b.{0,20}["`'']#["`'']']
    accept:
      - 'The name is `fmt.Sprintf("%s#%d", label, i)`.'
      - 'It hashes `<label>#<i>`.'
      - 'The name is label + "#" + i.'
    reject: ['The name is `<label>-<i>`.', 'The name is the label alone.']
  - id: count
    says: A count above 28 exits 49.
    all:
      - {number: 28, near: ['count', 'range']}
      - number: 49
        near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
        when: [range, outside, above, 'exceeds?', '(bad|invalid|other) count', otherwise]
    accept:
      - 'A count outside 1..28 exits 49.'
      - 'If `count > 0x1c` it prints `out of range` and exits 0x31.'
      - 'The count may be 1 to 28. Otherwise the status is 49.'
    reject: ['A count outside 1..32 exits 49.', 'A count outside 1..28 exits 1.']
checks:
  - {args: [], stdout: '203adf1f-51a6-5288-9b1d-0ba0cbdca43d', exit: 0}
  - {args: [--label, drum, --count, '28'], stdout: '92d4a7a4-45e5-5642-81c3-410868c979af', exit: 0}
  - {args: [--count, '29'], exit: 49}
