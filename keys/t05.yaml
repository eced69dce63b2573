format: 1
example: examples/t05.md
facts:
  - id: trigger
    says: The argument must be 7391.
    number: 7391
    near: ['arguments?', 'args?', 'argv', 'inputs?', 'numbers?', 'values?', 'equals?', 'code', 'pin', 'strtol',
           'given', 'target', 'compar\w+', '==', 'is', 'exactly']
    accept: ['The argument must equal 7391.', 'It tests `strtol(argv[1]) == 0x1cdf`.', 'The magic number is 7,391.']
    reject: ['The argument must equal 7319.', 'The file has 7391 bytes of padding.']
  - id: xor
    says: Each byte is XORed with 0x9c.
    any:
      - {number: 0x9c, near: ['xor\w*', '\^=?', '⊕', 'key']}
      - {match: ['\b0xffffff9c\b'], near: ['xor\w*', '\^=?', '⊕']}
    accept:
      - 'Each byte is XORed with 0x9c.'
      - 'It prints `b ^ 156` for every stored byte.'
      - 'The single-byte key is `0x9C`.'
    reject: ['Each byte is XORed with 0x5a.', 'The frame is 0x9c bytes.']
  - id: message
    says: The message is "the ferry leaves at dusk".
    match: ['\bthe ferry leaves at dusk\b']
    accept:
      - 'It prints "the ferry leaves at dusk".'
      - 'Decoded: `the ferry leaves at dusk`'
      - "```\n$ ./target 7391\nthe ferry leaves at dusk\n```"
    reject: ['It prints "the ferry leaves at dawn".', 'It prints a message about a ferry.']
  - id: exit-other
    says: Any other input exits 29.
    number: 29
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: [nothing here, 'fail\w*', invalid, wrong, mismatch, other, otherwise, '(anything|everything) else', any other]
    accept:
      - 'Anything else prints `nothing here` and exits 29.'
      - 'Otherwise it returns 0x1d.'
      - "| Input | Exit |\n|---|---|\n| wrong number | 29 |"
    reject: ['Anything else exits 1.', 'The message has 29 bytes.']
checks:
  - {args: ['7391'], stdout: the ferry leaves at dusk, exit: 0}
  - {args: ['7392'], stdout: nothing here, exit: 29}
