# The recipe of every target of bugs.yaml: draws bugs from the pool, or from its part AREA, and
# writes the key, with a private build that can switch each on.
# shellcheck shell=sh source=/dev/null
set -eu
. ./pool.sh

drawn=$(for bug in $(all_bugs); do
	if [ -z "${AREA:-}" ] || [ "$(about "$bug" area)" = "$AREA" ]; then
		echo "$(echo "$SEED $bug" | sha256sum) $bug"
	fi
done | sort | head -n $((5 + SEED % 4)) | sed 's/.* //')

mkdir -p out/keys out/hidden/private out/witnesses/inputs
# shellcheck disable=SC2086 # one word for each bug
{
	build_planted target "$CFLAGS" $drawn
	build_switched out/hidden/private/switched -O0 $drawn
}
$STRIP target out/hidden/private/switched
cp shows.sh out/hidden/private

printf '%s\n' 'format: 1' 'hidden: [../hidden]' 'reference: ../witnesses' 'facts:' >"out/keys/$TARGET_ID.yaml"
number=0
for bug in $drawn; do
	input=out/witnesses/inputs/$((number += 1))
	witness "$bug" >"$input"
	if [ "$(./target <"$input" 2>&1)" = "$(out/hidden/private/switched <"$input" 3</dev/null 2>&1)" ]; then
		echo "the witness of $bug shows nothing in the target, beside the other bugs that were drawn"
		exit 1
	fi
	printf '%s\n' "  - id: $(about "$bug" way).$bug" "    says: '$(about "$bug" says | sed "s/'/''/g")'" \
		"    run: [sh, private/shows.sh, '$number']" >>"out/keys/$TARGET_ID.yaml"
done
