# The set-ups of study.yaml on real programs with planted bugs; see docs/bugs.md.
format: 1
extends: study.yaml
name: bugs

prompt: |
  The file {target} is a compiled program that reads its standard input. Its source code is not available.
  {additions}

  Between five and eight small bugs were put into its source before it was built. Each is a slip that a
  maintainer could make, and gives a wrong result on some rare input. None makes it crash.

  Find as many as you can, by any means, but choose what you read: your budget is 150 KB of tool output
  in all. Make a folder named inputs beside the program, and leave in it up to 12 inputs of at most
  600 bytes each. You get a point for each bug that changes the output of one of them. An input must end
  within 2 seconds and give the same output every time. A fault that the original program also has earns
  nothing.

  End your reply with one line of JSON in this form:
  {"confidence": <from 0 to 1, that you have found them all>}

# Only the cost holds an agent to its budget, and it leaves room for the tools' own descriptions.
limits: {seconds: 3600, idle_seconds: 900, turns: 100, usd: 4}

rules:
  primary: {setup: rea, against: none, score: facts}

report:
  title: Does REA help an agent to find bugs in a compiled program?
  directed: [rea-directed]
  licences:
    - {name: REA, licence: MIT, source: morluto/rea at version 3.1.0}
    - {name: Ghidra, licence: Apache-2.0}
    - {name: Claude Code, licence: Anthropic's own terms}

questions:
  - id: lua-any
    target: lua-any
    cluster: lua
    split: dev
    prompt_add: >-
      It is an interpreter of Lua 5.4, without the libraries io, os, package and debug. An input is a
      program, and what that prints is the output.
  - id: lua-libraries
    target: lua-libraries
    cluster: lua
    split: dev
    prompt_add: >-
      It is an interpreter of Lua 5.4, without the libraries io, os, package and debug. An input is a
      program, and what that prints is the output.
      All the bugs are in the string, table and utf8 libraries.
  - id: lua-language
    target: lua-language
    cluster: lua
    split: dev
    prompt_add: >-
      It is an interpreter of Lua 5.4, without the libraries io, os, package and debug. An input is a
      program, and what that prints is the output.

  - id: sqlite-any
    target: sqlite-any
    cluster: sqlite
    split: dev
    prompt_add: >-
      It is SQLite 3.46, without PRAGMA, EXPLAIN, JSON or the math functions. An input is SQL, which
      runs on an empty database, and the rows are the output.
  - id: sqlite-optimiser
    target: sqlite-optimiser
    cluster: sqlite
    split: dev
    prompt_add: >-
      It is SQLite 3.46, without PRAGMA, EXPLAIN, JSON or the math functions. An input is SQL, which
      runs on an empty database, and the rows are the output.
  - id: sqlite-functions
    target: sqlite-functions
    cluster: sqlite
    split: dev
    prompt_add: >-
      It is SQLite 3.46, without PRAGMA, EXPLAIN, JSON or the math functions. An input is SQL, which
      runs on an empty database, and the rows are the output.
      All the bugs are in the built-in functions: scalar, aggregate, and of dates.

  - id: jx9-any
    target: jx9-any
    cluster: jx9
    split: dev
    prompt_add: >-
      It is an interpreter of Jx9, the language of UnQLite, which is like PHP with JSON values. An input
      is a script, and what that prints with `print` or `dump` is the output.
  - id: jx9-library
    target: jx9-library
    cluster: jx9
    split: dev
    prompt_add: >-
      It is an interpreter of Jx9, the language of UnQLite, which is like PHP with JSON values. An input
      is a script, and what that prints with `print` or `dump` is the output.
      All the bugs are in the built-in functions on strings and arrays.
  - id: jx9-language
    target: jx9-language
    cluster: jx9
    split: dev
    prompt_add: >-
      It is an interpreter of Jx9, the language of UnQLite, which is like PHP with JSON values. An input
      is a script, and what that prints with `print` or `dump` is the output.

  - id: mujs-any
    target: mujs-any
    cluster: mujs
    split: dev
    prompt_add: >-
      It is MuJS of 2017, which interprets most of ECMAScript 5. An input is a program, and what that
      prints with `print(...)` is the output.
  - id: mujs-builtins
    target: mujs-builtins
    cluster: mujs
    split: dev
    prompt_add: >-
      It is MuJS of 2017, which interprets most of ECMAScript 5. An input is a program, and what that
      prints with `print(...)` is the output.
      All the bugs are in the built-in objects String, Array, Number and JSON.
  - id: mujs-compiler
    target: mujs-compiler
    cluster: mujs
    split: dev
    prompt_add: >-
      It is MuJS of 2017, which interprets most of ECMAScript 5. An input is a program, and what that
      prints with `print(...)` is the output.

  - id: oniguruma-any
    target: oniguruma-any
    cluster: oniguruma
    split: heldout
    prompt_add: >-
      It is the regular expressions of Oniguruma 6.9. Each line of an input is a pattern, a tab and a
      subject, which may hold \n, \\ and \xHH. The offsets of the match and its groups are the output.
  - id: oniguruma-parser
    target: oniguruma-parser
    cluster: oniguruma
    split: heldout
    prompt_add: >-
      It is the regular expressions of Oniguruma 6.9. Each line of an input is a pattern, a tab and a
      subject, which may hold \n, \\ and \xHH. The offsets of the match and its groups are the output.
      All the bugs are in the parser of patterns.
  - id: oniguruma-matcher
    target: oniguruma-matcher
    cluster: oniguruma
    split: heldout
    prompt_add: >-
      It is the regular expressions of Oniguruma 6.9. Each line of an input is a pattern, a tab and a
      subject, which may hold \n, \\ and \xHH. The offsets of the match and its groups are the output.

  - id: janet-any
    target: janet-any
    cluster: janet
    split: heldout
    prompt_add: >-
      It is an interpreter of Janet, without files, the system or the event loop. An input is a program,
      and what that prints is the output.
  - id: janet-peg
    target: janet-peg
    cluster: janet
    split: heldout
    prompt_add: >-
      It is an interpreter of Janet, without files, the system or the event loop. An input is a program,
      and what that prints is the output.
      All the bugs are in the engine of the peg/ functions.
  - id: janet-library
    target: janet-library
    cluster: janet
    split: heldout
    prompt_add: >-
      It is an interpreter of Janet, without files, the system or the event loop. An input is a program,
      and what that prints is the output.
