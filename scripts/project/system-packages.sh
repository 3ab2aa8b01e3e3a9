#!/bin/sh
# Usage: system-packages.sh venv|test|test-full. Installs the missing system packages of that group where it
# has the right to, and otherwise prints the one command to run.
set -eu
PATH=$PATH:/usr/sbin:/sbin
missing=

program() { command -v "$1" >/dev/null || missing="$missing $2"; }
header() { echo "#include <$1>" | cc -E -x c - >/dev/null 2>&1 || missing="$missing $2"; }

case $1 in
venv)
    missing=" python3-venv"
    ;;
test)
    program gcc gcc
    program g++ g++
    program clang clang
    program git git
    program valgrind valgrind
    # Ubuntu has a package for each kernel; without perf, the tests of `profile` are skipped.
    if grep -qsx ID=debian /etc/os-release; then program perf linux-perf; fi
    header openssl/evp.h libssl-dev
    header gmp.h libgmp-dev
    header sodium.h libsodium-dev
    ;;
test-full)
    program chromium chromium
    kpsewhich booktabs.sty >/dev/null 2>&1 || missing="$missing texlive-latex-recommended"
    program ps procps
    program ssh openssh-client
    program sshd openssh-server
    program munged munge
    program sbatch slurm-client
    program slurmctld slurmctld
    program slurmd slurmd
    ;;
esac
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Install your system's equivalents of these Debian packages, then try again:$missing" >&2
    exit 2
fi
# Debian starts a server as soon as it is installed, on every address. The tests start their own, on loopback,
# so the system's service of a server that is installed here is masked first.
services=
if [ -d /run/systemd/system ]; then
    for package in $missing; do
        case $package in
        openssh-server) services="$services ssh.service ssh.socket" ;;
        munge | slurmctld | slurmd) services="$services $package.service" ;;
        esac
    done
fi

if [ "$(id -u)" = 0 ]; then
    sudo=
elif sudo -n true 2>/dev/null; then
    sudo="sudo -n"
else
    echo "System packages are missing. Run this, then try again:" >&2
    echo "    ${services:+sudo systemctl mask$services && }sudo apt-get install --no-install-recommends$missing" >&2
    exit 2
fi
echo "Installing$missing" >&2
if [ -n "$services" ]; then
    echo "Masking$services: 'systemctl unmask' undoes it" >&2
    # shellcheck disable=SC2086 # a list of words
    $sudo systemctl mask $services
fi
$sudo apt-get -qq update
# shellcheck disable=SC2086 # a list of words
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends $missing
