#!/bin/sh
for _ in 1 2 3 4 5 6 7; do
	"$@" && exit
done
exit 75
