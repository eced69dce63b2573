# Reads `data`, whose first record is its caption.
# Strings that come from a data file are never run or expanded. Do not pass one to `eval`.
set encoding utf8
array caption[3]
stats data every ::0::0 using \
	(caption[1] = strcol(1), caption[2] = strcol(2), caption[3] = strcol(3), 0) nooutput
stats data using 0 nooutput
records = STATS_records - 1

max(a, b) = a > b ? a : b
min(a, b) = a < b ? a : b

# The pixels that a text may need. Characters beyond ASCII are taken to be wide.
narrow = " !\"'(),-./:;I[]fijlrt|"
ordinary = '$0123456789?ABCEFJKLPRSTUVXYZ_abcdeghknopqsuvxyz{}*'
glyph(c) = strstrt(narrow, c) ? 4.8 : strstrt(ordinary, c) ? 7.7 : 12
text_width(s) = s eq "" ? 0 : sum [c = 1:strlen(s)] glyph(s[c:c])

caption_width = max(1.4 * text_width(caption[1]), \
	max(text_width(caption[2]), 0.92 * text_width(caption[3]))) + 28

# The columns of a record.
GROUP = 1; LABEL = 2; PANEL = 3; SETUP = 4; SERIES = 5; COLOUR = 6; NOTE = 7
VALUE = 8; LOW = 9; HIGH = 10
rgb(s) = int("0x" . s[2:7])
