import type { ProgramTable } from "./table.ts";

const UV_RUN = `-p= -w= -m -s --python= --with= --with-editable= --with-requirements= --extra= --group= --only-group=
  --no-group= --package= --env-file= --index= --default-index= --module --script --all-extras --all-groups --all-packages
  --no-dev --only-dev --isolated --active --no-sync --locked --frozen --no-project --exact`;

export const PACKAGE_MANAGERS: ProgramTable = {
  npm: {
    options: `-w= -C= -g -f -y -s -q -d -D -E -O -P -S --prefix= --workspace= --registry= --loglevel= --userconfig= --cache=
      --tag= --access= --otp= --scope= --omit= --include= --location= --script-shell= --global --force --yes --silent
      --quiet --verbose --json --dry-run --workspaces --save --no-save --save-dev --save-exact --ignore-scripts
      --if-present --legacy-peer-deps --no-audit --no-fund --offline --prefer-offline --provenance`,
  },
  pnpm: {
    options: `-C= -F= -r -w -g --dir= --filter= --filter-prod= --loglevel= --reporter= --workspace-concurrency= --recursive
      --workspace-root --global --silent --stream --parallel --if-present`,
    subcommands: {
      exec: { optionsEnd: "program", options: "-c --resume-from= --shell-mode --report-summary" },
      "add install i": {
        options: "-D -E -O -P --save-dev --save-exact --frozen-lockfile --ignore-scripts --offline --prod --force",
      },
      publish: { options: "--tag= --access= --otp= --publish-branch= --dry-run --force --no-git-checks" },
    },
  },
  yarn: {
    options: `-s --cwd= --registry= --cache-folder= --modules-folder= --network-timeout= --otp= --silent --verbose --json
      --offline --force --frozen-lockfile --ignore-scripts --non-interactive`,
  },
  cargo: {
    skips: "+",
    options:
      "-C= -Z= -v -q -V --config= --color= --explain= --verbose --quiet --locked --offline --frozen --version --list",
    subcommands: {
      "build b check c test t run r": {
        options: `-p= -F= -j= -r --package= --features= --jobs= --target= --target-dir= --manifest-path= --profile= --bin=
          --example= --message-format= --release --all-features --no-default-features`,
      },
      publish: {
        options: "-p= -n --package= --registry= --index= --manifest-path= --dry-run --no-verify --allow-dirty",
      },
      install: {
        options: "-F= -f --version= --git= --branch= --tag= --rev= --path= --root= --registry= --features= --force",
      },
    },
  },
  go: {
    style: "go",
    options: "-C=",
    subcommands: {
      "build install test vet get generate clean": {
        options:
          "-o= -p= -tags= -ldflags= -gcflags= -mod= -toolexec= -run= -count= -timeout= -a -n -v -x -race -trimpath -modcache",
      },
      env: { options: "-json -u -w" },
    },
  },
  pip: {
    options: `-v -q -V --python= --log= --proxy= --retries= --timeout= --trusted-host= --cert= --cache-dir= --verbose --quiet
      --isolated --require-virtualenv --no-input --no-cache-dir --no-color --disable-pip-version-check`,
    subcommands: {
      install: {
        options: `-r= -c= -e= -t= -i= -f= -U -I --requirement= --constraint= --editable= --target= --index-url=
          --extra-index-url= --find-links= --prefix= --root= --upgrade --user --pre --no-deps --dry-run --force-reinstall
          --break-system-packages`,
      },
      uninstall: { options: "-r= -y --requirement= --yes" },
    },
  },
  uv: {
    options: `-q -v -n --directory= --project= --config-file= --cache-dir= --color= --quiet --verbose --no-cache --offline
      --no-config --no-progress`,
    subcommands: { run: { optionsEnd: "program", options: UV_RUN } },
  },
  poetry: {
    options:
      "-C= -P= -q -v -n --directory= --project= --quiet --verbose --no-interaction --ansi --no-ansi --no-plugins --no-cache",
    subcommands: { run: { optionsEnd: "program" } },
  },
  bundle: {
    options: "-V --verbose --no-color",
    subcommands: { exec: { optionsEnd: "program", options: "--gemfile= --keep-file-descriptors" } },
  },
};
