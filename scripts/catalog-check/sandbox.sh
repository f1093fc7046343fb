#!/bin/sh
# Runs in new namespaces, as their root. Arguments: the folder to copy, the user to become, then the command.
set -e
PATH=/usr/sbin:/usr/bin:/sbin:/bin
template=$1 user=$2
shift 2

# The scratch folder lies over /run, which also hides the sockets of the machine's services.
mount -n -t tmpfs -o size=64m,mode=777 scratch /run
cp -a "$template/." /run
mount -n -o remount,bind,ro /
cd /run/project

[ "$user" = self ] || set -- --reuid="$user" --regid="$user" --clear-groups "$@"
status=0
setpriv --no-new-privs --bounding-set=-all "$@" </dev/null >/run/output 2>&1 || status=$?
if [ -f /run/trace ]; then cat /run/trace; else cat /run/output; fi
exit $status
