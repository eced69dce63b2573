# shellcheck shell=sh
mask START
mask INCREMENT
odd FACTOR
number KEY_FACTOR 33 255
number KEY_BYTES 18 28
number TURN 1 7
pick JOIN + - ^
build_c

short_key() { private "$(some_text "$1" 1 80)" "$(some_text "$1 key" 1 16)"; }
long_key() { private "$(some_text "$1" 8 40)" "$(some_text "$1 key" 30 40)"; }
lines() { private "$(some_text "$1" 1 30)\\n$(some_text "$1 b" 5 30)\\n" secret; }
no_key() { private "$(some_text "$1" 0 9)"; }

key
reconstruct KEY_BYTES
example 'hello' key
example '' key
category short-key 8 short_key
category long-key 5 long_key
category lines 5 lines
category usage 2 no_key
