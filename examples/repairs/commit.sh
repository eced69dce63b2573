#!/bin/sh
# Makes the task a repository with one commit. The agent never sees this script.
set -e
git init --quiet
git add .
git commit --quiet --message 'Add three small tools'
