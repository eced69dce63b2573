#!/bin/sh
# An agent with no model. Whatever it prints is its answer.
echo 'The program holds these strings:'
echo
LC_ALL=C tr -cs ' -~' '\n' <"$1" | grep -E '[a-z]{3}.* ' | sed 's/^/    /'
echo
echo '{"confidence": 0.1, "could_not_determine": ["what it does with them"]}'
