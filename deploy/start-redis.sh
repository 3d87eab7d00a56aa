#!/bin/sh
# Runs Redis with its data in this folder, and REDIS_PASSWORD as the hub's password.
# Any arguments go to the server. `requirepass` would be ignored beside a file of users.
set -eu
umask 077

: "${REDIS_PASSWORD:?set it to the password for the hub}"
hash=$(printf %s "$REDIS_PASSWORD" | sha256sum | cut -d ' ' -f 1)
touch users.acl
{
    echo "user default on #$hash ~* &* +@all"
    sed '/^user default /d' users.acl
} >users.acl.new
mv users.acl.new users.acl

exec "${REDIS_SERVER:-redis-server}" "$(dirname "$0")/redis.conf" "$@"
