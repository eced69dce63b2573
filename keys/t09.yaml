format: 1
example: examples/t09.md
facts:
  - id: defaults
    says: The defaults are workers 6, port 7420 and linger 95.
    any:
      - all:
          - {number: 6, match: ['\bworkers\b[^0-9]{0,40}{n}', '{n} workers']}
          - {number: 7420, near: ['port']}
          - {number: 95, near: ['linger']}
      - {match: ['\b6,? 7420,? (and )?95\b'], near: ['defaults?']}
    accept:
      - 'The defaults are workers=6, port=7420 and linger=95.'
      - "| Key | Default |\n|---|---|\n| `workers` | 6 |\n| `port` | 0x1cfc |\n| `linger` | 95 |"
      - 'An empty file gives the defaults, `6 7420 95`.'
    reject: ['The defaults are workers=4, port=7420 and linger=95.', 'It printed 6 7420 95.']
  - id: comments
    says: Lines that start with a semicolon are skipped.
    match: ['[`"''(] ?; ?[`"'')]', '\bsemi-?colons?\b', '\bwith ; ', '\b0x3b\b']
    near: ['comments?', 'skip\w*', 'ignor\w+', 'continue', 'start(s|ing)?', 'begin(s|ning)?']
    accept:
      - 'Lines starting with `;` are comments.'
      - 'A line that begins with a semicolon is skipped.'
      - 'It skips blank lines and ";" lines.'
    reject: ['Lines starting with `#` are comments.', 'It reads a line; comments are an error.']
  - id: clamp
    says: workers is cut down to 46.
    number: 46
    near: ['cap(s|ped)?', 'max\w*', min, 'limit\w*', 'clamp\w*', ceiling, most, 'exceeds?', above, up to, than, cut,
           'reduced', 'bound', '[<>≤]=?(?= ?\d)']
    when: [workers]
    accept:
      - '`workers` is capped at 46.'
      - 'It prints `min(workers, 0x2e)`.'
      - "- workers\n  - values above 46 are clamped"
    reject: ['`workers` is capped at 64.', '`linger` is capped at 46.']
  - id: exit-bad-line
    says: Any other line exits 78.
    number: 78
    near: ['exit\w*', status, 'returns?', rc, 'gives?(?! up)', '(:|→|->)(?= ?\w+\.?$)']
    when: [bad line, '(other|bad|invalid|unknown|unrecogni[sz]ed|malformed) (lines?|keys?)', anything else, 'not pars\w+']
    accept:
      - 'Any other line prints `bad line N` and exits 78.'
      - 'An unknown key returns 0x4e.'
      - "**Exit codes**\n- 78: a line that does not parse"
    reject: ['Any other line exits 1.', 'A line may have 78 characters.']
checks:
  - {args: [/dev/stdin], stdin: "; port=1\n\n", stdout: 6 7420 95, exit: 0}
  - {args: [/dev/stdin], stdin: "workers=47\nport=80\nlinger=1\n", stdout: 46 80 1, exit: 0}
  - {args: [/dev/stdin], stdin: "port=80\n# no\n", stdout: bad line 2, exit: 78}
