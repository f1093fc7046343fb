# Runs `rulesc hook "$@"`. An agent blocks the call only on exit code 2 with text on stderr, so every fault ends so.
fail() {
  echo "rulesc: $1" >&2
  exit 2
}

# A project's settings can set variables, and must not choose the hook's code or its rules.
unset NODE_OPTIONS RULESC_HOME

rulesc=~/.rulesc/bin/rulesc
[ -e "$rulesc" ] || rulesc=$(command -v rulesc) ||
  fail 'its plugin is on, but the program is missing. Ask the user to run `npm install --global .` in a clone of rulesc, or to remove the plugin.'

"$rulesc" hook "$@" || fail 'the hook failed. Ask the user to run `rulesc doctor`, or to install rulesc again.'
