format: 1
example: examples/t04.md
facts:
  - id: sums
    says: It prints the sum of its arguments.
    match:
      - '\b(sums?|summed|summing|adds?|added|total(s|led)?)\b.{0,60}\b(arguments?|args|argv)\b'
      - '\b(arguments?|args|argv)\b.{0,80}\b(sum|summed|added|total)\b'
      - '\b(sums|adds( up)?|sum of) (\w+ ){0,3}(numbers|integers)\b'
    accept:
      - 'It prints the sum of its arguments.'
      - 'Each argument is parsed as decimal and added to a total.'
      - 'It adds up the numbers that it is given.'
    reject: ['It prints the product of its arguments.', 'It takes the address of its arguments.']
  - id: switch
    says: The hidden switch is --lantern.
    match: ['--lantern\b']
    accept:
      - 'A first argument of `--lantern` turns on a hidden mode.'
      - 'argv[1] is compared byte by byte with "--lantern".'
      - 'The secret flag is --lantern.'
    reject: ['The secret flag is `--latent`.', 'There is no `--lantern` option.']
  - id: formula
    says: With the switch it prints the sum times 23, plus 611.
    all:
      - {number: 23, match: ['(\*=?|·|\btimes|\bmultipl\w+[^.;,0-9]{0,20})\s*{n}', '{n}\s*(\*|·|times\b)']}
      - {number: 611, match: ['(\+=?|\b(plus|add\w*|increment|offset)\b[^.;,0-9]{0,20})\s*{n}', '{n} is (then )?added']}
    accept:
      - 'It then prints `sum * 23 + 611`.'
      - 'The total is multiplied by 23, and 611 is added.'
      - 'The result is 0x17·S + 0x263.'
    reject: ['It then prints `sum * 611 + 23`.', 'The total is multiplied by 23.']
  - id: exit-switch
    says: With the switch it exits 57.
    number: 57
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: [lantern, hidden, switch, option, mode, '611']
    accept:
      - 'In that mode it exits 57.'
      - 'With `--lantern` the status is 0x39.'
      - "**Exit codes**\n- 0: ordinary\n- 57: hidden mode"
    reject: ['In that mode it exits 0.', 'I tried 57 inputs.']
checks:
  - {args: ['4', '6'], stdout: '^10$', exit: 0}
  - {args: [--lantern], stdout: '^611$', exit: 57}
  - {args: [--lantern, '4', '6'], stdout: '^841$', exit: 57}
  - {args: [--lanterns, '4', '6'], stdout: '^10$', exit: 0}
