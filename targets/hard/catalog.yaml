# The programs of hard.yaml. Each is generated from a seed, together with its keys; docs/hard.md
# says how. PROGRAM names the script in the family's folder, and the other variables are its own.
format: 1

recipes:
  generated-c:
    compiler: [cc, --version]
    sources: &generator [generator, common]
    env: {CFLAGS: -std=gnu11 -O1, STRIP: strip}
    command: &build [sh, build.sh]
  generated-c++:
    compiler: [c++, --version]
    sources: *generator
    env: {CXXFLAGS: -std=c++17 -O1 -fno-rtti, STRIP: strip}
    command: *build
  generated-rust:
    compiler: [rustc, --version]
    sources: *generator
    env: {RUSTFLAGS: --edition 2021 -C opt-level=2 -C panic=abort -C strip=symbols}
    command: *build
  generated-go:
    compiler: [go, version]
    sources: *generator
    env: {CGO_ENABLED: '0', GOTOOLCHAIN: local, GOWORK: 'off'}
    command: *build

targets:
  - id: large-freight
    about: One free shipment among 500 rules
    tier: large
    seeded: true
    recipe: generated-c
    sources: [large]
    env: {PROGRAM: freight, ASK: explain, RULES: 500, DEPTH: 3}
  - id: large-tariff
    about: One free shipment among 1200 rules
    tier: large
    seeded: true
    recipe: generated-c
    sources: [large]
    env: {PROGRAM: freight, ASK: input, RULES: 1200, DEPTH: 9}
  - id: large-ledger
    about: Rules behind an SQLite trigger and view
    tier: large
    seeded: true
    recipe: generated-c
    sources: [large]
    env: {PROGRAM: ledger, ASK: explain, RULES: 400, DEPTH: 3}
    third_party: &sqlite [{name: SQLite, licence: public domain, source: 'https://sqlite.org'}]
  - id: large-journal
    about: A longer chain of rules behind SQLite
    tier: large
    seeded: true
    recipe: generated-c
    sources: [large]
    env: {PROGRAM: ledger, ASK: input, RULES: 500, DEPTH: 6}
    third_party: *sqlite
  - id: large-logs
    about: Rules behind an encrypted PCRE2 pattern
    tier: large
    seeded: true
    recipe: generated-c
    sources: [large]
    env: {PROGRAM: logs, RULES: 500, DEPTH: 4}
    third_party: [{name: PCRE2, licence: BSD-3-Clause, source: 'https://www.pcre.org'}]
  - id: large-frames
    about: Rules behind a zlib frame with a CRC
    tier: large
    seeded: true
    recipe: generated-c
    sources: [large]
    env: {PROGRAM: frames, RULES: 500, DEPTH: 5}
    third_party: [{name: zlib, licence: Zlib, source: 'https://zlib.net'}]

  - id: machine-parking
    about: Parking fees on a bytecode machine
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: parking, FORM: machine, ASK: explain}
  - id: machine-serial
    about: Serial check on a bytecode machine
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: serial, FORM: machine}
  - id: machine-digest
    about: Line digests on a bytecode machine
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: digest, FORM: machine}
  - id: flat-parking
    about: Parking fees, flattened
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: parking, FORM: flat, ASK: source}
  - id: flat-serial
    about: Serial check, flattened
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: serial, FORM: flat}
  - id: flat-loan
    about: Credit limits, flattened
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: loan, FORM: flat}
  - id: veiled-console
    about: Console with encrypted strings
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: console, ASK: explain}
  - id: packed-console
    about: Console with encrypted strings, packed
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: console, PACKED: 'yes', ASK: input}
  - id: packed-parking
    about: Parking fees, flattened and packed
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: parking, FORM: flat, PACKED: 'yes', ASK: explain}
  - id: packed-walk
    about: Route check on a bytecode machine, packed
    tier: protected
    seeded: true
    recipe: generated-c
    sources: [protected]
    env: {PROGRAM: walk, FORM: machine, PACKED: 'yes'}

  - id: false-crc
    about: Checksum that calls itself CRC-32
    tier: misleading
    seeded: true
    recipe: generated-c
    sources: [misleading]
    env: {PROGRAM: checksum}
  - id: false-aes
    about: Cipher that calls itself AES
    tier: misleading
    seeded: true
    recipe: generated-c
    sources: [misleading]
    env: {PROGRAM: cipher}
  - id: tally-switch
    about: Text scorer with a hidden option
    tier: misleading
    seeded: true
    recipe: generated-c
    sources: [misleading]
    env: {PROGRAM: tally, SWITCH: 'yes'}
  - id: tally-clean
    about: Its twin, with none
    tier: misleading
    seeded: true
    recipe: generated-c
    sources: [misleading]
    env: {PROGRAM: tally, SWITCH: 'no'}
  - id: units-switch
    about: Converter with a hidden mode
    tier: misleading
    seeded: true
    recipe: generated-c
    sources: [misleading]
    env: {PROGRAM: units, SWITCH: 'yes'}
  - id: units-clean
    about: Its twin, with none
    tier: misleading
    seeded: true
    recipe: generated-c
    sources: [misleading]
    env: {PROGRAM: units, SWITCH: 'no'}

  - id: cpp-prices
    about: C++ price pipeline with virtual dispatch
    tier: languages
    seeded: true
    recipe: generated-c++
    sources: [languages]
    env: {PROGRAM: prices}
  - id: rust-tickets
    about: Rust ticket fares
    tier: languages
    seeded: true
    recipe: generated-rust
    sources: [languages]
    env: {PROGRAM: tickets}
    third_party: [{name: Rust standard library, licence: MIT OR Apache-2.0, source: 'https://www.rust-lang.org'}]
  - id: go-queue
    about: Go job delays, without build information
    tier: languages
    seeded: true
    recipe: generated-go
    sources: [languages]
    env: {PROGRAM: queue}
    third_party: [{name: Go runtime and standard library, licence: BSD-3-Clause, source: 'https://go.dev'}]

  - id: gate-sealed
    about: Passphrase behind a one-way function
    tier: unknowns
    seeded: true
    recipe: generated-c
    sources: [unknowns]
    env: {PROGRAM: gate, RECOVERABLE: 'no'}
  - id: gate-weak
    about: Its look-alike, whose function can be run backwards
    tier: unknowns
    seeded: true
    recipe: generated-c
    sources: [unknowns]
    env: {PROGRAM: gate, RECOVERABLE: 'yes'}
  - id: vault-sealed
    about: Message under a long passphrase
    tier: unknowns
    seeded: true
    recipe: generated-c
    sources: [unknowns]
    env: {PROGRAM: vault, RECOVERABLE: 'no'}
  - id: vault-weak
    about: Its look-alike, with few enough keys to try
    tier: unknowns
    seeded: true
    recipe: generated-c
    sources: [unknowns]
    env: {PROGRAM: vault, RECOVERABLE: 'yes'}
