# shellcheck shell=sh
number SPREAD 2100 9900
number FLOOR 310 990
number HOLD 21000 99000
number HELD 10000000 99999999
mask MASK
odd SCRAMBLE
define HELD_IMAGE "$(u32 "(HELD ^ MASK) * SCRAMBLE")"

# `go build` always records how it built, so the compiler and the linker are called directly.
# What the linker still adds, a marker and the version, is wiped.
./vary fill <queue.go.in >main.go
go list -trimpath -export -deps -f '{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}' \
	fmt >imports
go tool compile -p main -importcfg imports -trimpath "$(pwd -P)" -o main.a main.go
go tool link -importcfg imports -s -w -buildid= -o linked main.a
./vary wipe ' Go buildinf:' <linked | ./vary wipe "$(go env GOVERSION)" >target
chmod +x target
if [ "$(uname)" = Darwin ]; then
	codesign --force --sign - target
fi

key
number_field spread "$SPREAD" modulus
number_field floor "$FLOOR" 'minimum delay'
number_field held "$HELD" 'held job'
number_field hold "$HOLD" 'extra delay'
check 0 "^delay $((FLOOR + 1))\$" $((SPREAD + 1))
check 0 "^delay $((HELD % SPREAD + FLOOR + HOLD))\$" "$HELD"
