#!/bin/sh
set -ex
[ "$(bin/slug 'Hello, world!')" = hello-world ]
[ "$(bin/slug '(Route 66) -- west')" = route-66-west ]
