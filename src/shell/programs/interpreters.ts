import type { ProgramTable } from "./table.ts";

export const INTERPRETERS: ProgramTable = {
  "python pypy pypy3": {
    optionsEnd: "script",
    lastOptions: ["-c", "-m"],
    options:
      "-c= -m= -W= -X= -b -B -d -E -h -i -I -O -P -q -s -S -u -v -V -x --check-hash-based-pycs= --help --version",
  },
  "node nodejs": {
    optionsEnd: "script",
    bundles: false,
    options: `-e= -r= -C= -pe= -c -i -v --eval= --require= --import= --loader= --experimental-loader= --conditions=
      --input-type= --env-file= --title= --inspect? --inspect-brk? --check --interactive --version --test --watch
      --no-warnings --enable-source-maps --trace-warnings`,
  },
  perl: {
    optionsEnd: "script",
    options: "-e= -E= -I= -i? -m? -M? -F? -x? -a -c -l -n -p -s -S -t -T -u -U -v -w -W -X",
  },
  ruby: {
    optionsEnd: "script",
    options: "-e= -r= -I= -C= -E= -i? -F? -x? -a -c -d -l -n -p -s -S -v -w --version --verbose",
  },
  php: { optionsEnd: "script", options: "-r= -f= -c= -d= -B= -R= -F= -E= -S= -t= -a -n -l -i -m -v" },
  "sh bash zsh dash ksh": {
    optionsEnd: "script",
    options: `-o= -a -C -c -e -f -h -i -l -m -n -p -r -s -u -v -x --rcfile= --init-file= --login --noprofile --norc --posix
      --noediting --restricted --verbose --help --version`,
  },
};
