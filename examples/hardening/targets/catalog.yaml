# Adds a profile to the catalog of the study that this one extends.
format: 1
profiles:
  inlined:
    about: Functions merged and loops unrolled, with no unwind tables to show where functions start
    command:
      - sh
      - -c
      - cc -O3 -funroll-loops -fno-asynchronous-unwind-tables -o target *.c
    after: [strip, target]
