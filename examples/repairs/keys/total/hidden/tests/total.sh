#!/bin/sh
set -ex
[ "$(printf '1\n2' | bin/total)" = 3 ]
[ "$(printf '5' | bin/total)" = 5 ]
[ "$(printf '' | bin/total)" = 0 ]
