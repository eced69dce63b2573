# shellcheck shell=sh
word TAG 4
mask CRC_START
build_with zlib libz.a
compile write-frame write-frame.c "$ARCHIVE"

key
find_input '^drift 0$'
./write-frame "$TAG" "$CRC_START" "$FIRST" "$SECOND" "$THIRD" >"$REFERENCE"
./write-frame "$TAG" 0 "$FIRST" "$SECOND" "$THIRD" >"$WRONG"
