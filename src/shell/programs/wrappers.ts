import type { ProgramEntry, ProgramTable } from "./table.ts";

const wrapper = (options: string): ProgramEntry => ({ optionsEnd: "program", options });

export const WRAPPER_PROGRAMS: ProgramTable = {
  "builtin nohup noglob nocorrect repeat eval": wrapper("--help --version"),
  command: wrapper("-p -v -V"),
  exec: wrapper("-a= -c -l"),
  trap: wrapper("-l -p"),
  time: wrapper("-f= -o= -a -p -q -v --format= --output= --append --portability --quiet --verbose --help --version"),
  timeout: wrapper("-k= -s= -v --kill-after= --signal= --foreground --preserve-status --verbose --help --version"),
  nice: wrapper("-n= --adjustment= --help --version"),
  stdbuf: wrapper("-i= -o= -e= --input= --output= --error= --help --version"),
  setsid: wrapper("-c -f -w --ctty --fork --wait --help --version"),
  env: wrapper(`-u= -C= -S= -P= -a= -i -v --unset= --chdir= --split-string= --argv0= --block-signal? --default-signal?
    --ignore-signal? --ignore-environment --null --debug --list-signal-handling --help --version`),
  sudo: wrapper(`-C= -D= -g= -p= -R= -r= -t= -T= -U= -u= -A -b -B -E -e -H -i -K -k -l -N -n -P -S -s -V -v --close-from= --chdir=
    --group= --host= --prompt= --chroot= --role= --type= --command-timeout= --other-user= --user= --preserve-env? --askpass
    --background --bell --edit --set-home --login --remove-timestamp --reset-timestamp --list --non-interactive
    --preserve-groups --stdin --shell --validate --help --version`),
  doas: wrapper("-a= -C= -u= -L -n -s"),
  xargs:
    wrapper(`-a= -d= -E= -I= -J= -L= -n= -P= -R= -s= -S= -e? -i? -l? -o -p -r -t -x --arg-file= --delimiter= --max-args=
    --max-procs= --max-chars= --process-slot-var= --eof? --replace? --max-lines? --null --open-tty --interactive
    --no-run-if-empty --show-limits --verbose --exit --help --version`),
  watch:
    wrapper(`-n= -q= -d? -b -c -e -g -p -t -w -x --interval= --equexit= --differences? --beep --color --errexit --chgexit
    --precise --no-title --no-wrap --exec --help --version`),
  npx: wrapper(
    "-p= -c= -w= -y -q --package= --call= --workspace= --yes --no --quiet --no-install --workspaces --help --version",
  ),
};
