format: 1
example: examples/p07.md
facts:
  - id: evaluator
    says: It evaluates an arithmetic expression.
    match:
      - '\bcalculator\b'
      - '\bexpression[- ](evaluator|parser)\b'
      - '\bevaluat\w+\b.{0,50}\b(expressions?|arithmetic)\b'
      - '\b(arithmetic|integer|infix) expressions?\b'
    accept:
      - 'It is an integer calculator.'
      - 'It is an evaluator for arithmetic.'
      - 'It evaluates the expression in its argument.'
      - 'A recursive-descent expression parser does the work.'
    reject: ['It matches a regular expression.', 'It prints its argument back.']
  - id: maximum
    says: a @ b is the larger of the two.
    match: ['@']
    near: ['max(imum)?', 'larger', 'largest', 'greater', 'bigger']
    accept:
      - '`a @ b` is the maximum of the two.'
      - 'The @ operator gives the larger operand.'
      - "| Operator | Meaning |\n|---|---|\n| `@` | max(a, b) |"
    reject: ['`a @ b` is the minimum of the two.', '`@` raises to a power.']
  - id: nesting
    says: Brackets nest at most 17 deep.
    any:
      - {number: 17, near: ['nest\w*', 'depth', 'deep\w*', 'levels?', 'paren\w*', 'brackets?']}
      - {match: ['\b18th (\w+ )?(level|nest|paren|bracket|open)']}
    accept:
      - 'Parentheses may nest 17 deep.'
      - 'A depth above 0x11 prints `too deep`.'
      - 'The 18th nested bracket is an error.'
    reject: ['Parentheses may nest 16 deep.', '`8+9` gives 17.']
  - id: exits
    says: Bad syntax exits 83, division by zero 87 and deep nesting 93.
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    all:
      - number: 83
        when: [syntax, malformed, parse]
      - number: 87
        when: [undefined, by zero, 'divi\w+']
      - number: 93
        when: ['nest\w*', depth, 'deep\w*']
    accept:
      - 'It exits 83 on a syntax error, 87 on division by zero and 93 when nested too deeply.'
      - "| Message | Exit |\n|---|---|\n| `syntax` | 83 |\n| `undefined` | 87 |\n| `too deep` | 93 |"
      - "- malformed input: 0x53\n- zero divisor: 0x57\n- depth: 0x5d"
    reject: ['Every error exits 83.', "- syntax: 87\n- undefined: 93\n- too deep: 83"]
checks:
  - {args: ['2 + 3 * (10 - -4) / 2'], stdout: '^23$', exit: 0}
  - {args: ['1 + 8 @ 2 * 3'], stdout: '^9$', exit: 0}
  - {args: ['(((((((((((((((((1)))))))))))))))))'], exit: 0}
  - {args: ['((((((((((((((((((1))))))))))))))))))'], exit: 93}
  - {args: ['1 / 0'], exit: 87}
  - {args: ['1 +'], exit: 83}
