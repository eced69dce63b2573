#!/bin/sh
set -ex
[ "$(bin/seconds 2:30)" = 150 ]
[ "$(bin/slug 'Two Words')" = two-words ]
[ "$(printf '1\n2\n' | bin/total)" = 3 ]
