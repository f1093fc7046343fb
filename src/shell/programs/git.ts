import type { ProgramTable } from "./table.ts";

const HISTORY = `-n= -S= -G= -L= -O= -I= -U? -M? -C? -B? -p -u -s -w -b -z -i -E -F -P -g --max-count= --skip= --since= --until=
  --after= --before= --author= --committer= --grep= --output= --diff-filter= --date= --format? --pretty? --stat? --color?
  --decorate? --oneline --graph --all --patch --name-only --name-status --cached --staged --follow --reverse --no-merges
  --ext-diff --no-ext-diff --no-index --check --quiet`;
const MERGING = `-s= -X= -S? -q -v -n --strategy= --strategy-option= --gpg-sign? --quiet --verbose --no-verify --verify
  --abort --continue --quit --autostash --no-ff --signoff`;

export const GIT_PROGRAMS: ProgramTable = {
  git: {
    optionsEnd: "subcommand",
    bundles: false,
    options: `-C= -c= -p -P -v -h --git-dir= --work-tree= --namespace= --config-env= --super-prefix= --attr-source=
      --exec-path? --list-cmds? --paginate --no-pager --bare --no-replace-objects --no-lazy-fetch --no-optional-locks
      --no-advice --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs --version --help`,
    subcommands: {
      add: {
        options:
          "-n -v -i -p -e -f -u -N -A --dry-run --verbose --patch --force --update --all --chmod= --pathspec-from-file=",
      },
      branch: {
        options: `-u= -t? -v -q -r -a -d -D -m -M -c -C -l -f -i --set-upstream-to= --sort= --format= --points-at= --track?
          --verbose --quiet --remotes --all --delete --move --copy --list --force --show-current --unset-upstream`,
      },
      checkout: {
        options: `-b= -B= -t? -l -q -m -d -f -p --orphan= --conflict= --pathspec-from-file= --track? --quiet --merge --detach
          --force --ours --theirs --patch`,
      },
      clean: { options: "-e= -q -n -f -i -d -x -X --exclude= --quiet --dry-run --force --interactive" },
      clone: {
        options: `-j= -o= -b= -u= -c= -v -q -n -l -s --jobs= --origin= --branch= --upload-pack= --config= --depth= --template=
          --reference= --filter= --separate-git-dir= --recurse-submodules? --quiet --bare --mirror --single-branch`,
      },
      commit: {
        options: `-F= -m= -c= -C= -t= -S? -u? -q -v -s -e -a -i -p -o -n -z --file= --author= --date= --message=
          --reedit-message= --reuse-message= --fixup= --squash= --trailer= --template= --cleanup= --pathspec-from-file=
          --gpg-sign? --untracked-files? --quiet --verbose --signoff --edit --no-edit --all --include --patch --only
          --no-verify --verify --dry-run --amend --allow-empty --no-gpg-sign --reset-author`,
      },
      config: {
        options:
          "-f= -t= -l -e -z --file= --blob= --type= --default= --global --system --local --worktree --get --get-all --add --unset --list",
      },
      fetch: {
        options: `-j= -o= -v -q -a -f -m -t -n -p -P -k -u --jobs= --depth= --deepen= --upload-pack= --refmap= --filter=
          --verbose --quiet --all --force --tags --prune --dry-run --unshallow`,
      },
      "log show diff": { options: HISTORY },
      merge: { options: `${MERGING} -m= -F= -e --message= --file= --squash --ff-only --no-commit --no-edit` },
      pull: {
        options:
          "-s= -X= -r? -v -q -f -t -p --strategy= --depth= --upload-pack= --rebase? --no-rebase --ff-only --force --all",
      },
      push: {
        options: `-o= -v -q -d -n -f -u --repo= --receive-pack= --exec= --push-option= --recurse-submodules= --force-with-lease?
          --signed? --verbose --quiet --all --mirror --delete --tags --dry-run --porcelain --force --force-if-includes
          --set-upstream --progress --prune --no-verify --follow-tags --atomic`,
      },
      rebase: { options: `${MERGING} -x= -C= -r? -i -m -f --onto= --exec= --interactive --skip --autosquash --root` },
      reset: { options: "-q -p -N --pathspec-from-file= --quiet --mixed --soft --hard --merge --keep --patch" },
      restore: {
        options: "-s= -S -W -q -m -p --source= --conflict= --staged --worktree --quiet --ours --theirs --patch",
      },
      rm: { options: "-n -q -f -r --dry-run --quiet --cached --force --ignore-unmatch" },
      stash: { options: "-m= -q -k -p -u -a --message= --quiet --keep-index --patch --include-untracked --all" },
      status: { options: "-u? -v -s -b -z --untracked-files? --porcelain? --ignored? --short --branch" },
      switch: {
        options:
          "-c= -C= -t? -q -m -d -f --create= --force-create= --orphan= --track? --discard-changes --quiet --detach --force",
      },
      tag: {
        options:
          "-m= -F= -u= -n? -l -d -v -a -e -s -f --message= --file= --local-user= --sort= --list --delete --annotate --sign --force",
      },
    },
  },
  gh: {
    options: "-R= --repo= --help",
    subcommands: {
      api: {
        options: `-F= -H= -q= -X= -p= -f= -t= -i --cache= --field= --header= --hostname= --input= --jq= --method= --preview=
          --raw-field= --template= --include --paginate --silent --slurp --verbose`,
      },
      pr: {
        subcommands: {
          create: {
            options: `-a= -B= -b= -F= -H= -l= -m= -p= -r= -T= -t= -d -f -w --assignee= --base= --body= --body-file= --head=
              --label= --reviewer= --title= --draft --fill --web`,
          },
          merge: {
            options:
              "-A= -b= -F= -t= -d -m -r -s --body= --body-file= --subject= --admin --auto --delete-branch --merge --rebase --squash",
          },
          review: { options: "-b= -F= -a -c -r --body= --body-file= --approve --comment --request-changes" },
        },
      },
      repo: { subcommands: { delete: { options: "--yes" } } },
    },
  },
};
