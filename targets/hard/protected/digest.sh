# shellcheck shell=sh
mask START
mask LONG_MASK
odd FACTOR
number TURN 3 29
number CARRY_SHIFT 5 20
number DIGIT_WEIGHT 1000 9999
number LONG_LINE 150 250
build_protected

one_line() { private "$(some_text "$1" 1 60)\\n"; }
several_lines() { private "$(some_text "$1" 1 30)\\n\\n$(some_text "$1 b" 1 30)\\nunfinished"; }
digits() { private "$(some_text "$1" 5 30 0123456789/:)\\n"; }
long_line() { private "$(some_text "$1" 260 400)\\n"; }

key
reconstruct LONG_LINE
example ''
example 'hello\n'
example 'route 66\nagain\n'
category one-line 8 one_line
category several-lines 6 several_lines
category digits 6 digits
category long-line 4 long_line
