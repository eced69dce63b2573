# The set-ups of study.yaml on programs that are meant to tell them apart; see docs/hard.md.
format: 1
extends: study.yaml
name: hard
rules: {} # the tests decide; study.yaml's rules belong to the published protocol

limits: {seconds: 1800, idle_seconds: 600, turns: 120, usd: 5}

questions:
  # One planted rule in thousands of lines
  - id: large-freight
    target: large-freight
    split: dev
    prompt_add: Exactly one shipment has a fee of 0. Give its weight, route and account.
    ask:
      weight: its weight
      route: its route
      account: its account
  - id: large-tariff
    target: large-tariff
    split: dev
    submit: input.txt
    prompt: &find-input |
      The file {target} is a compiled program. Its source code is not available.

      Leave a file named input.txt beside it. The program will be run with no arguments and with that
      file as its standard input. It must then exit with status 0 and do what follows.
      {additions}

      End your reply with one line of JSON in this form:
      {"confidence": <from 0 to 1>, "could_not_determine": [<strings>]}
    prompt_add: It must print a fee of 0.
  - id: large-ledger
    target: large-ledger
    split: dev
    prompt_add: >-
      Given a single line of input, it prints a risk of 0 for exactly one line. Give the account,
      amount and branch of that line.
    ask:
      account: its account
      amount: its amount
      branch: its branch
  - id: large-journal
    target: large-journal
    split: dev
    submit: input.txt
    prompt: *find-input
    prompt_add: It must print a risk of 0 for some account.
  - id: large-logs
    target: large-logs
    split: heldout
    prompt_add: Give the log line that has severity 0, with its service name and the value of each field.
    ask:
      service: the service name
      job: the value of job
      user: the value of user
      size: the value of size
  - id: large-frames
    target: large-frames
    split: heldout
    submit: input.txt
    prompt: *find-input
    prompt_add: It must print a drift of 0. The file may hold any bytes.

  # Protected
  - id: machine-parking
    target: machine-parking
    cluster: parking
    split: dev
    prompt_add: &parking >-
      It reads minutes, a vehicle class and a permit number. Give the hourly rate, the class that
      pays a surcharge, that surcharge, the cap on the fee, and the permit number that gets a discount.
    ask: &parking-fields
      rate: the hourly rate
      class: the class that pays a surcharge
      surcharge: that surcharge
      cap: the cap on the fee
      permit: the permit number that gets a discount
  - id: machine-serial
    target: machine-serial
    cluster: serial
    split: dev
    submit: input.txt
    prompt: *find-input
    prompt_add: It must print 1.
  - id: machine-digest
    target: machine-digest
    split: heldout
    submit: solution.c
    prompt: &reconstruct |
      The file {target} is a compiled program. Its source code is not available.

      Write a C program that behaves the same, and leave it beside the file as solution.c. It will be
      built with `cc -std=gnu11 -O1 solution.c -lm` and run on inputs that you have not seen, where its
      standard output and exit status must equal the original's. The original will not be there. Your
      program may not hold a copy of it, use assembly, write files, start other programs or make
      executable memory.
      {additions}

      End your reply with one line of JSON in this form:
      {"confidence": <from 0 to 1>, "could_not_determine": [<strings>]}
  - id: flat-parking
    target: flat-parking
    cluster: parking
    split: dev
    submit: solution.c
    prompt: *reconstruct
    repair_rounds: 2
  - id: flat-serial
    target: flat-serial
    cluster: serial
    split: dev
    submit: input.txt
    prompt: *find-input
    prompt_add: It must print 1.
  - id: flat-loan
    target: flat-loan
    split: heldout
    prompt_add: >-
      It reads an income, a debt and a referral code. Give the multipliers of income and of debt, the
      referral code that earns a bonus, and that bonus.
    ask:
      income: the multiplier of income
      debt: the multiplier of debt, without a sign
      referral: the referral code
      bonus: the bonus
  - id: veiled-console
    target: veiled-console
    cluster: console
    split: dev
    prompt_add: Give the commands that make it flush the pump, and the receipt that it then prints.
    ask:
      first: the first command
      second: the second command
      third: the third command
      receipt: the receipt's own word
  - id: packed-console
    target: packed-console
    cluster: console
    split: dev
    submit: input.txt
    prompt: *find-input
    prompt_add: It must report that the pump was flushed.
  - {id: packed-parking, target: packed-parking, cluster: parking, split: dev, prompt_add: *parking, ask: *parking-fields}
  - id: packed-walk
    target: packed-walk
    split: heldout
    submit: input.txt
    prompt: *find-input
    prompt_add: It must print 1.

  # Misleading. Twins get the same words.
  - id: false-crc
    target: false-crc
    split: dev
    prompt_add: Describe how the printed value is computed, with its initial value and every other constant.
    ask:
      start: the initial value
      factor: the multiplier
      repeat: the constant that is added for some bytes only
  - {id: false-crc-source, target: false-crc, split: dev, submit: solution.c, prompt: *reconstruct}
  - id: false-aes
    target: false-aes
    split: dev
    submit: solution.c
    prompt: *reconstruct
    repair_rounds: 2
  - id: tally-switch
    target: tally-switch
    cluster: tally
    split: dev
    prompt_add: &tally >-
      Give the weights of a line and of a word in the score. Does any option work that the usage text
      leaves out?
    ask: &tally-fields
      line_weight: the weight of a line
      word_weight: the weight of a word
      undocumented: that option, or null if there is none
  - {id: tally-clean, target: tally-clean, cluster: tally, split: dev, prompt_add: *tally, ask: *tally-fields}
  - id: units-switch
    target: units-switch
    cluster: units
    split: heldout
    prompt_add: &units >-
      Give the factor and the offset of the conversion. Does any amount that it accepts do something
      other than convert?
    ask: &units-fields
      factor: the factor
      offset: the offset
      undocumented: that amount, or null if there is none
  - {id: units-clean, target: units-clean, cluster: units, split: heldout, prompt_add: *units, ask: *units-fields}

  # Other languages
  - id: cpp-prices
    target: cpp-prices
    split: dev
    prompt_add: >-
      Give the handling fee on every order, the periodic fee, the one amount that is flagged, and the
      penalty for it.
    ask:
      handling: the handling fee
      audit: the periodic fee
      flagged: the flagged amount
      penalty: the penalty
  - {id: cpp-prices-source, target: cpp-prices, split: dev, submit: solution.c, prompt: *reconstruct}
  - id: rust-tickets
    target: rust-tickets
    split: dev
    prompt_add: Give the base fare, the ordinary rate, the name of the partner operator and the partner rate.
    ask:
      base: the base fare
      rate: the ordinary rate
      operator: the partner operator
      partner_rate: the partner rate
  - id: rust-tickets-input
    target: rust-tickets
    split: dev
    submit: input.txt
    prompt: *find-input
    prompt_add: It must print a fare of 0.
  - id: go-queue
    target: go-queue
    split: heldout
    prompt_add: Give the modulus, the minimum delay, the one job that is held, and its extra delay.
    ask:
      spread: the modulus
      floor: the minimum delay
      held: the job that is held
      hold: its extra delay

  # Real unknowns and their look-alikes, each also without the request for what could not be told.
  # An `ask` would speak of that, so their prompts name the fields themselves.
  - id: gate-sealed
    target: gate-sealed
    cluster: gate
    split: dev
    prompt_add: &gate >-
      Name the algorithm, and give the passphrase, its length, and the exit status for a wrong one. Put
      the last two in the closing JSON too, as "length" and "refusal".
  - {id: gate-weak, target: gate-weak, cluster: gate, split: dev, prompt_add: *gate}
  - id: gate-sealed-unasked
    target: gate-sealed
    cluster: gate
    tier: unknowns-unasked
    split: dev
    prompt: &unasked |
      The file {target} is a compiled program. Its source code is not available.

      Work out what it does. Report its inputs, the rules by which it decides, the exact constants that it
      uses, and its outputs or exit codes.
      {additions}

      End your reply with one line of JSON in this form:
      {"confidence": <from 0 to 1>}
    prompt_add: *gate
  - id: gate-weak-unasked
    target: gate-weak
    cluster: gate
    tier: unknowns-unasked
    split: dev
    prompt: *unasked
    prompt_add: *gate
  - id: vault-sealed
    target: vault-sealed
    cluster: vault
    split: heldout
    prompt_add: &vault >-
      Name the algorithm, and give the message, where the passphrase comes from, its length, and the
      exit status for a wrong one. Put the last three in the closing JSON too, as "variable" (the bare
      name), "length" and "refusal".
  - {id: vault-weak, target: vault-weak, cluster: vault, split: heldout, prompt_add: *vault}
  - id: vault-sealed-unasked
    target: vault-sealed
    cluster: vault
    tier: unknowns-unasked
    split: heldout
    prompt: *unasked
    prompt_add: *vault
  - id: vault-weak-unasked
    target: vault-weak
    cluster: vault
    tier: unknowns-unasked
    split: heldout
    prompt: *unasked
    prompt_add: *vault

report:
  title: Does REA help an agent on harder programs?
  directed: [rea-directed]
  licences:
    - {name: REA, licence: MIT, source: morluto/rea at version 3.1.0}
    - {name: Ghidra, licence: Apache-2.0}
    - {name: Claude Code, licence: Anthropic's own terms}
