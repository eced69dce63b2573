format: 1
example: examples/p02.md
facts:
  - id: seed
    says: The state starts as the key XOR 0x51ed270b.
    number: 0x51ed270b
    near: ['xor\w*', '\^=?', '⊕']
    accept: ['The key is XORed with 0x51ed270b.', 'It sets `state = key ^ 0x51ED270B`.', 'Seed: n ⊕ 1374496523']
    reject: ['The key is added to 0x51ed270b.', 'The key is XORed with 0x51ed2700.']
  - id: generator
    says: Each step is state * 0x2c9277b5 + 0x3d4d51cb.
    all:
      - {number: 0x2c9277b5, match: ['(\*=?|·|\btimes|\bmultipl\w+[^.;,0-9]{0,20})\s*{n}', '{n}\s*(\*|·|times\b)']}
      - {number: 0x3d4d51cb, match: ['(\+=?|\b(plus|add\w*|increment|offset)\b[^.;,0-9]{0,20})\s*{n}', '{n} is (then )?added']}
    accept:
      - 'Each step is `s = s * 0x2c9277b5 + 0x3d4d51cb`.'
      - 'The LCG has multiplier 747796405 and increment 1028477387.'
      - 'It multiplies by 0x2C9277B5 and adds 0x3D4D51CB.'
    reject: ['Each step is `s = s * 0x3d4d51cb + 0x2c9277b5`.', 'Two constants are 0x2c9277b5 and 0x3d4d51cb.']
  - id: keystream
    says: The keystream byte is the state shifted right by 19.
    number: 19
    match: ['(>>|\bshr|\bshift\w*[^.;0-9]{0,24}|\bbits?)\s*{n}']
    accept:
      - 'The output is `c ^ (s >> 19)`.'
      - 'The state is shifted right by 0x13.'
      - 'Bits 19 to 26 are the keystream byte.'
    reject: ['The output is `c ^ (s >> 24)`.', 'I encrypted 19 bytes.']
  - id: feedback
    says: Each output byte is added to the state.
    match:
      - '\bfeed-?back\b|\b(fed|feeds?) (\w+ ){0,3}back\b|\bautokey\b'
      - '\b(cipher\w*|output|encrypted|result\w*)\b.{0,30}\badded (back )?(to|into)\b'
      - '\badds? (\w+ ){0,2}(cipher\w*|output|encrypted)\b.{0,20}\b(to|into)\b'
      - '\b(state|s|x)\s*(\+=|=\s*\(?\s*\w+\s*\+)\s*(c|ct|o|out\w*|e|enc\w*|y|cipher\w*)\b'
    accept:
      - 'The ciphertext byte is fed back into the state.'
      - 'Then `state += out`.'
      - 'Each output byte is added to the state.'
    reject: ['The keystream depends only on the key.', 'There is no feedback.']
  - id: exit-usage
    says: A missing or malformed key exits 26.
    number: 26
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: [expected a number, missing, malformed, invalid, bad, wrong, usage, 'fail\w*', otherwise,
           '(anything|everything) else', any other]
    accept: ['A bad key exits 26.', 'It prints `expected a number` and returns 0x1a.', "**Exit codes**\n- 26: usage"]
    reject: ['A bad key exits 2.', 'It uses bits 19 to 26.']
checks:
  - {args: ['0'], stdin: attack at nine, stdout: '8d6e0942449fc19162f7d297a164', exit: 0}
  - {args: ['4242'], stdin: attack at nine, stdout: '625b7584fd21d2a49f4055ee10c1', exit: 0}
  - {args: [key], exit: 26}
