# The programs of bugs.yaml; docs/bugs.md says how they are built. A target with an AREA has only
# bugs of that part of its pool, which its prompt names if its tier is `named`.
format: 1

recipes:
  planted:
    compiler: [cc, --version]
    sources: [common]
    env: {CFLAGS: -O3 -flto, STRIP: strip}
    command: [sh, build.sh]

targets:
  - id: lua-any
    tier: open
    recipe: planted
    seeded: true
    sources: [lua]
    third_party: &lua [{name: Lua, version: '5.4.8', licence: MIT, source: 'https://www.lua.org'}]
  - {id: lua-libraries, tier: named, recipe: planted, seeded: true, sources: [lua], env: {AREA: libraries}, third_party: *lua}
  - {id: lua-language, tier: open, recipe: planted, seeded: true, sources: [lua], env: {AREA: language}, third_party: *lua}
  - id: sqlite-any
    tier: open
    recipe: planted
    seeded: true
    sources: [sqlite]
    third_party: &sqlite [{name: SQLite, version: '3.46.0', licence: blessing, source: 'https://www.sqlite.org'}]
  - {id: sqlite-optimiser, tier: open, recipe: planted, seeded: true, sources: [sqlite], env: {AREA: optimiser}, third_party: *sqlite}
  - {id: sqlite-functions, tier: named, recipe: planted, seeded: true, sources: [sqlite], env: {AREA: functions}, third_party: *sqlite}
  - id: jx9-any
    tier: open
    recipe: planted
    seeded: true
    sources: [jx9]
    third_party: &jx9 [{name: UnQLite, version: '1.1.9', licence: BSD-2-Clause, source: 'https://unqlite.org'}]
  - {id: jx9-library, tier: named, recipe: planted, seeded: true, sources: [jx9], env: {AREA: library}, third_party: *jx9}
  - {id: jx9-language, tier: open, recipe: planted, seeded: true, sources: [jx9], env: {AREA: language}, third_party: *jx9}
  - id: mujs-any
    tier: open
    recipe: planted
    seeded: true
    sources: [mujs]
    third_party: &mujs [{name: MuJS, version: '2017', licence: ISC, source: 'https://mujs.com'}]
  - {id: mujs-builtins, tier: named, recipe: planted, seeded: true, sources: [mujs], env: {AREA: builtins}, third_party: *mujs}
  - {id: mujs-compiler, tier: open, recipe: planted, seeded: true, sources: [mujs], env: {AREA: compiler}, third_party: *mujs}
  - id: oniguruma-any
    tier: open
    recipe: planted
    seeded: true
    sources: [oniguruma]
    third_party: &oniguruma [{name: Oniguruma, version: '6.9.10', licence: BSD-2-Clause, source: 'https://github.com/kkos/oniguruma'}]
  - {id: oniguruma-parser, tier: named, recipe: planted, seeded: true, sources: [oniguruma], env: {AREA: parser}, third_party: *oniguruma}
  - {id: oniguruma-matcher, tier: open, recipe: planted, seeded: true, sources: [oniguruma], env: {AREA: matcher}, third_party: *oniguruma}
  - id: janet-any
    tier: open
    recipe: planted
    seeded: true
    sources: [janet]
    third_party: &janet [{name: Janet, version: '1.42.0', licence: MIT, source: 'https://janet-lang.org'}]
  - {id: janet-peg, tier: named, recipe: planted, seeded: true, sources: [janet], env: {AREA: peg}, third_party: *janet}
  - {id: janet-library, tier: open, recipe: planted, seeded: true, sources: [janet], env: {AREA: library}, third_party: *janet}
