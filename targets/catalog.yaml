# The 20 programs of study.yaml. docs/targets.md describes the format.
format: 1

recipes:
  c:
    compiler: [cc, --version]
    env: {CFLAGS: -std=c11 -O1, STRIP: strip}
    command: [sh, -c, 'cc $CFLAGS -o target *.c $LDFLAGS && $STRIP target']

profiles:
  symbols:
    about: Not optimised, and with its symbols
    env: {CFLAGS: -std=gnu11 -O0, STRIP: 'true', GO_LDFLAGS: -w}
    reveals: true
  optimised:
    about: Fully optimised, and stripped
    env: {CFLAGS: -std=gnu11 -O3}
  obfuscated:
    about: Optimised and stripped, with every branch behind an opaque predicate
    sources: [obfuscate.h]
    env: {CFLAGS: -std=gnu11 -O2 -include obfuscate.h}

targets:
  - {id: t01, tier: easy, recipe: c, about: Licence-key check}
  - {id: t02, tier: easy, recipe: c, about: Retry loop with backoff}
  - {id: t03, tier: easy, recipe: c, about: File-header parser}
  - {id: t04, tier: easy, recipe: c, about: Hidden switch}
  - {id: t05, tier: easy, recipe: c, about: Message hidden by XOR}
  - {id: t06, tier: easy, recipe: c, about: Rate limiter}
  - {id: t07, tier: easy, recipe: c, about: Password stored only as a 32-bit hash}
  - {id: t08, tier: easy, recipe: c, about: Command-order checker}
  - {id: t09, tier: easy, recipe: c, about: Config parser}
  - {id: t10, tier: easy, recipe: c, about: Adler-32}
  - {id: p01, tier: harder, recipe: c, about: Stack-machine interpreter}
  - {id: p02, tier: harder, recipe: c, about: Stream cipher}
  - {id: p03, tier: harder, recipe: c, about: Key-value store on standard input}
  - {id: p04, tier: harder, recipe: c, about: Licence check with flattened control flow}
  - {id: p05, tier: harder, recipe: c, about: Blob decrypted with a key from the environment}
  - {id: p06, tier: harder, recipe: c, about: SHA-256}
  - {id: p07, tier: harder, recipe: c, about: Expression evaluator}
  - id: p08
    tier: harder
    about: JSON reader with a library linked statically
    recipe:
      compiler: [cc, --version]
      env: {CFLAGS: -std=c11 -O1, STRIP: strip}
      command: [sh, build.sh]
    third_party:
      - {name: Jansson, licence: MIT, source: 'https://github.com/akheron/jansson'}
  - id: p09
    tier: harder
    about: Go program that prints name-based UUIDs
    recipe:
      compiler: [go, version]
      env:
        CGO_ENABLED: '0'
        GOFLAGS: -trimpath -buildvcs=false -mod=readonly -modcacherw
        GOTOOLCHAIN: local
        GOWORK: 'off'
        GO_LDFLAGS: -s -w -buildid=
      command: [sh, build.sh]
    third_party:
      - {name: Go runtime and standard library, licence: BSD-3-Clause, source: 'https://go.dev'}
      - {name: google/uuid, version: v1.6.0, licence: BSD-3-Clause, source: 'https://github.com/google/uuid'}
      - {name: spf13/pflag, version: v1.0.5, licence: BSD-3-Clause, source: 'https://github.com/spf13/pflag'}
  - {id: p10, tier: harder, recipe: c, about: Note decrypted with a key given as an argument}
