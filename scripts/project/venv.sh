#!/bin/sh
# Usage: venv.sh PYTHON run|dev. Makes .venv with the pinned dependencies: those of the command, or all.
set -eu
python=$1
case $2 in
run) project=. ;;
*) project='.[dev]' ;;
esac

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "curvebench needs Python 3.11 or later: name one with 'make PYTHON=python3.11 ...'" >&2
    exit 2
fi
if [ ! -x .venv/bin/pip ]; then
    # Debian and Ubuntu ship the module that puts pip into an environment as a package of its own.
    "$python" -c 'import ensurepip' 2>/dev/null || sh "$(dirname "$0")/system-packages.sh" venv
    "$python" -m venv .venv
fi
echo "Installing the Python dependencies into .venv" >&2
.venv/bin/pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt -e "$project"
# Python caches bytecode as it goes, unless it is told not to. The commands must start quickly then too.
if [ -n "${PYTHONDONTWRITEBYTECODE:-}" ]; then
    .venv/bin/python -m compileall -qq -j0 -x '/(tests|ansible[a-z_]*|mypy|pip)/' harness reports .venv/lib || true
fi
