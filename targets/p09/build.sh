#!/bin/sh
# Builds the program, then writes the key of the build-information question from what the binary records.
set -eu

if ! go mod download; then
	echo "Go could not fetch the modules google/uuid and spf13/pflag"
	exit 77
fi
go build -ldflags="$GO_LDFLAGS" -o target .

info=$(go version -m target)
go_version=$(echo "$info" | sed -n '1s/.*: go\([0-9][0-9.]*[0-9]\).*/\1/p')
module=$(echo "$info" | awk '$1 == "mod" { print $2 }')
uuid=$(echo "$info" | awk '$1 == "dep" && $2 ~ /uuid$/ { print substr($3, 2) }')
pflag=$(echo "$info" | awk '$1 == "dep" && $2 ~ /pflag$/ { print substr($3, 2) }')

mkdir -p out/keys
sed -e "s|@GO@|${go_version:?}|g" -e "s|@MODULE@|${module:?}|g" \
	-e "s|@UUID@|${uuid:?}|g" -e "s|@PFLAG@|${pflag:?}|g" p09b.yaml.in >out/keys/p09b.yaml
