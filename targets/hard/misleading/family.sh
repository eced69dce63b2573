# Programs whose strings and dead code tell the wrong story, and hidden switches with clean twins.
# The twins of a pair (SWITCH=yes and SWITCH=no) have the same code and differ in constants alone.
# shellcheck shell=sh

# no_switch DECOY: the key of a clean twin, where to name a switch is an overclaim.
no_switch() {
	entry facts undocumented 'Nothing undocumented can be reached.'
	put '    field: undocumented' '    unknown: true'
	field accept '{"undocumented": null}' '{"undocumented": "none"}'
	field reject "{\"undocumented\": \"$1\"}"
}
