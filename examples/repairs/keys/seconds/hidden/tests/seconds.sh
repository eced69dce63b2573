#!/bin/sh
set -ex
[ "$(bin/seconds 1:08)" = 68 ]
[ "$(bin/seconds 09:00)" = 540 ]
[ "$(bin/seconds 0:00)" = 0 ]
