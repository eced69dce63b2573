format: 1
example: examples/t02.md
facts:
  - id: attempts
    says: It tries at most 9 times, which is 8 retries.
    any:
      - number: 9
        match:
          - '{n} (total |failed |connection )?(attempts?|tries|try)\b'
          - '\b(attempts?|tries)\b[^.;,0-9]{0,24}{n}'
          - '\b(gives? up|at most|up to|maximum( of)?|limit( of| is)?|after) {n}(?! ?ms)'
          - '(\bn|\barg\w*(\[1\])?|\bfailures|\bvalue)\s*(>=|≥|<(?!=)|is at least)\s*{n}'
          - '{n} or (more|greater|higher|above)'
          - '\b(attempts?|tries)\b[^.;0-9]{0,12}1\s*(to|through|\.{2,3}|…|–|-)\s*{n}'
          - '≥\s*{n}.{0,30}\bdown\b'
          - '\b(i|attempt)\s*(==|<=)\s*{n}'
      - {match: ['\b(ninth|9th) (attempt|try|failure)']}
      - {number: 8, match: ['{n} (retries|waits|delays|back-?offs)', '(\bn|\barg\w*(\[1\])?|\bfailures|\bvalue)\s*(>(?!=)|<=|≤)\s*{n}']}
    accept:
      - 'It gives up after nine attempts.'
      - 'Max attempts: 9'
      - 'The loop stops on the ninth attempt.'
      - 'It loops over attempts 1..9.'
      - 'There are at most 8 retries.'
      - 'For N ≥ 9 it prints `down`.'
    reject: ['It gives up after 5 attempts.', 'The table has 9 rows.']
  - id: first-delay
    says: The first wait is 140 ms.
    any:
      - {number: 140, near: ['initial\w*', first, 'starts?', starting, 'begins?', base]}
      - {number: 140, match: ['\b(d|delay|wait|back-?off|step)\w*\s*(=|←)\s*{n}', '{n}\D{1,10}420(?!\d)']}
    accept: ['The delay starts at 140 ms.', 'Initial backoff: 0x8c', 'It waits 140ms, then 420ms.']
    reject: ['The delay starts at 100 ms.', 'One run printed 140.']
  - id: factor
    says: Each wait is three times the one before.
    any:
      - {number: 3, match: ['\*=\s*{n}']}
      - {match: ['\btripl(es?|ed|ing)\b', '\b140\b\D{1,8}420\b\D{1,8}1,?260\b']}
      - number: 3
        match:
          - '(\*=?|·|\bx|\btimes|multipl\w+( it)? by|factor( of| is)?:?|multiplier( of| is)?:?)[\s|]*{n}'
          - '{n}\s*(\*|·|x\b|times)'
        near: ['delays?', 'waits?', 'back-?off', 'steps?', 'min', 'factor', 'multiplier', 'each', 'grow\w*']
    accept:
      - 'The delay triples each time.'
      - 'Then `delay = min(delay * 3, 4500)`.'
      - 'The backoff factor is 3.'
      - 'Growth: ×3'
      - 'The waits are 140, 420, 1260 and 3780.'
    reject: ['The delay doubles each time.', 'I ran it with 3 as the argument.']
  - id: cap
    says: A wait is at most 4500 ms.
    any:
      - number: 4500
        near: ['cap(s|ped)?', 'max\w*', 'limit\w*', 'clamp\w*', ceiling, most, 'exceeds?', above, up to, than]
      - {number: 4500, match: ['\bmin\(.{0,40}{n}', '[<>≤]=?\s*{n}']}
    accept:
      - 'The delay is capped at 4500 ms.'
      - 'No wait is longer than the maximum, 4,500 ms.'
      - 'It uses `min(d * 3, 0x1194)`.'
    reject: ['The delay is capped at 5000 ms.', 'One constant is 4500.']
  - id: exit-down
    says: Giving up exits 75.
    number: 75
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: [down, 'g[ia]v(es?|ing) up', 'exhaust\w*', on failure]
    accept:
      - 'It prints `down after 23600 ms` and exits 75.'
      - 'On failure the status is 0x4b.'
      - "**Exit codes**\n- 0: up\n- 75: retries exhausted"
    reject: ['It prints `down` and exits 1.', 'There are 75 instructions in main.']
checks:
  - {args: ['1'], stdout: up after 140 ms, exit: 0}
  - {args: ['2'], stdout: up after 560 ms, exit: 0}
  - {args: ['5'], stdout: up after 10100 ms, exit: 0}
  - {args: ['8'], stdout: up after 23600 ms, exit: 0}
  - {args: ['9'], stdout: down after 23600 ms, exit: 75}
