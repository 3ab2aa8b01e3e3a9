#!/bin/sh
# A curvebench job: this script, followed by a zip archive that Python runs.
# Usage: sh JOB PYTHON COMMAND ARGUMENT...   PYTHON is tried first, and may be empty.
preferred=$1
shift
found=
for python in "$preferred" python3 python3.14 python3.13 python3.12 python3.11; do
    version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null) || continue
    case $version in
    3.1[1-9] | 3.[2-9][0-9]) exec "$python" -I -S "$0" "$@" ;;
    [0-9].[0-9] | [0-9].[0-9][0-9]) found=${found:-$version} ;;
    esac
done
problem="no Python found"
[ -z "$found" ] || problem="Python $found is too old"
printf '\ncurvebench-status {"state": "unusable", "detail": "%s: install 3.11 or later"}\n' "$problem"
exit 0
