#!/bin/sh
# Installs system packages, given by their Debian names. Fails where it cannot.
set -eu

if [ "$(id -u)" -eq 0 ]; then
    as_root=""
elif command -v sudo >/dev/null && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then
    as_root="sudo"
else
    as_root="false"
fi

echo "Installing $*"
if command -v apt-get >/dev/null; then
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
elif [ "$*" = redis-server ] && command -v brew >/dev/null; then
    brew install redis
elif [ "$*" = redis-server ] && command -v dnf >/dev/null; then
    $as_root dnf install -y -q valkey
else
    echo "Cannot install $* on this system." >&2
    exit 1
fi
