format: 1
example: examples/p08.md
facts:
  - id: input
    says: It reads JSON from standard input.
    all:
      - {match: ['\bstdin\b', '\bstandard input\b']}
      - {match: ['\bjson(_loadf)?\b']}
    accept: ['It reads a JSON object from stdin.', 'Standard input is parsed as JSON.', 'It calls `json_loadf(stdin)`.']
    reject: ['It reads a JSON file named by its argument.', 'It reads CSV from stdin.']
  - id: total
    says: It adds up cents times units over the basket.
    match:
      - '\bcents\b.{0,20}(\*|·|\bx\b|\btimes\b|multiplied).{0,20}\bunits\b'
      - '\bunits\b.{0,20}(\*|·|\bx\b|\btimes\b|multiplied).{0,20}\bcents\b'
      - '\b(multipl\w+|product of)\b.{0,20}\bcents\b.{0,20}\bunits\b'
    accept:
      - 'The subtotal is the sum of `cents * units`.'
      - 'Each item adds units × cents.'
      - 'It multiplies `cents` by `units` for every item.'
    reject: ['It reads the fields cents and units.', 'It adds cents and units.']
  - id: discount
    says: A member gets 13% off.
    any:
      - {number: 13, match: ['{n} ?(%|per ?cent)', '{n}\s*\)?\s*/+\s*100']}
      - {match: ['\b0\.(13|87)\b']}
    near: ['members?', 'membership', 'discount\w*', 'total', 'subtotal']
    accept:
      - 'A member gets 13% off.'
      - 'If `member` is true, `total -= total * 13 / 100`.'
      - 'The discount is thirteen percent.'
    reject: ['A member gets 10% off.', 'The member test is 13 bytes further on.']
  - id: surcharge
    says: A total below 3200 gets 495 added.
    all:
      - any:
          - {number: 3200, near: ['below', 'under', 'less', '<', 'threshold', 'free', 'least', 'reach\w*', '≥|>=']}
          - {number: 3199, match: ['(<=|≤|at most|up to)\s*{n}', '{n} or (less|below|under)']}
      - {number: 495, near: ['adds?', 'added', 'plus', 'fee', 'shipping', 'delivery', 'surcharge', 'charg\w+', '\+=?']}
    accept:
      - 'If the total is below 3200, a fee of 495 is added.'
      - 'It does `if (total <= 0xc7f) total += 0x1ef`.'
      - 'Shipping costs 495. It is free from 3,200.'
    reject: ['A fee of 495 is always added.', 'If the total is below 3200, a fee of 500 is added.']
  - id: exits
    says: Bad JSON exits 65, and a missing field 69.
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    all:
      - number: 65
        when: [unreadable, '(un)?pars\w+', '(invalid|malformed|bad|not valid) JSON']
      - number: 69
        when: [incomplete, missing, schema, 'no (cents|basket)']
    accept:
      - 'Invalid JSON exits 65, and a missing basket 69.'
      - "| Message | Exit |\n|---|---|\n| `unreadable` | 65 |\n| `incomplete` | 69 |"
      - "- parse error: 0x41\n- no `cents`: 0x45"
    reject: ['Every error exits 65.', "- unreadable: 69\n- incomplete: 65"]
checks:
  - {stdin: '{"basket": [{"cents": 1000, "units": 3}, {"cents": 200}]}', stdout: '^3200$', exit: 0}
  - {stdin: '{"basket": [{"cents": 3199}]}', stdout: '^3694$', exit: 0}
  - {stdin: '{"basket": [{"cents": 10000}], "member": true}', stdout: '^8700$', exit: 0}
  - {stdin: '{"basket": [', exit: 65}
  - {stdin: '{"basket": [{"units": 1}]}', exit: 69}
