import type { ProgramTable } from "./table.ts";

const DOCKER_COMMANDS: ProgramTable = {
  "run create": {
    options: `-a= -c= -e= -h= -l= -m= -p= -u= -v= -w= -d -i -t -P -q --name= --env= --env-file= --volume= --mount= --publish=
      --user= --workdir= --network= --entrypoint= --platform= --label= --memory= --cpus= --cap-add= --cap-drop= --device=
      --pid= --security-opt= --restart= --pull= --gpus= --rm --detach --interactive --tty --privileged --init --read-only`,
  },
  exec: {
    options: "-e= -u= -w= -d -i -t --env= --env-file= --user= --workdir= --detach --interactive --tty --privileged",
  },
  build: {
    options: "-f= -t= -q --file= --tag= --build-arg= --target= --platform= --network= --no-cache --pull --quiet",
  },
  "rm rmi": { options: "-f --force" },
  prune: { options: "-f -a --filter= --force --all --volumes" },
};
const DOCKER_COMPOSE = {
  optionsEnd: "subcommand",
  options: "-f= -p= --file= --project-name= --project-directory= --profile= --env-file= --progress= --dry-run",
  subcommands: { down: { options: "-t= -v --timeout= --rmi= --volumes --remove-orphans" } },
} as const;

const KUBECTL_SELECTING = "-f= -k= -l= -o= -R --filename= --kustomize= --selector= --output= --recursive";

export const CLOUD_PROGRAMS: ProgramTable = {
  docker: {
    optionsEnd: "subcommand",
    options:
      "-c= -H= -l= -D -v --config= --context= --host= --log-level= --tlscacert= --tlscert= --tlskey= --debug --tls --tlsverify",
    subcommands: {
      ...DOCKER_COMMANDS,
      "container image volume network system": { subcommands: DOCKER_COMMANDS },
      compose: DOCKER_COMPOSE,
    },
  },
  "docker-compose": DOCKER_COMPOSE,
  kubectl: {
    options: `-n= -s= -v= --namespace= --context= --cluster= --user= --kubeconfig= --server= --token= --as= --as-group=
      --as-uid= --cache-dir= --certificate-authority= --client-certificate= --client-key= --request-timeout=
      --tls-server-name= --v= --insecure-skip-tls-verify --warnings-as-errors`,
    subcommands: {
      get: {
        options: `${KUBECTL_SELECTING} -L= -A -w --field-selector= --sort-by= --label-columns= --template= --raw=
          --all-namespaces --watch --no-headers --show-labels --ignore-not-found`,
      },
      delete: {
        options: `${KUBECTL_SELECTING} -A -i --field-selector= --grace-period= --timeout= --cascade? --dry-run? --all
          --all-namespaces --force --now --wait --ignore-not-found`,
      },
      apply: { options: `${KUBECTL_SELECTING} --field-manager= --dry-run? --all --force --prune --server-side` },
      describe: { options: "-f= -k= -l= -A -R --filename= --selector= --all-namespaces" },
      exec: { options: "-c= -f= -i -t -q --container= --stdin --tty" },
      logs: { options: "-c= -l= -f -p --container= --selector= --since= --tail= --follow --previous" },
    },
  },
  helm: {
    options: `-n= --namespace= --kube-context= --kubeconfig= --kube-apiserver= --kube-token= --kube-as-user=
      --registry-config= --repository-config= --repository-cache= --burst-limit= --debug`,
    subcommands: {
      "install upgrade": {
        options: "-f= -o= --values= --set= --set-string= --version= --repo= --timeout= --dry-run? --create-namespace",
      },
      uninstall: { options: "--timeout= --keep-history --no-hooks" },
    },
  },
  "terraform tofu": {
    style: "go",
    options: "-chdir? -help -version",
    subcommands: {
      "plan apply destroy": {
        options: `-var= -var-file= -target= -replace= -out= -state= -parallelism= -lock-timeout= -destroy -auto-approve
          -refresh-only -refresh -input -lock -json -no-color -compact-warnings`,
      },
    },
  },
  aws: {
    bundles: false,
    options: `--profile= --region= --output= --query= --endpoint-url= --color= --ca-bundle= --cli-read-timeout=
      --cli-connect-timeout= --cli-binary-format= --debug --no-verify-ssl --no-paginate --no-sign-request --no-cli-pager`,
    subcommands: { s3: { options: "--include= --exclude= --acl= --recursive --dryrun --quiet --delete --force" } },
  },
  gcloud: {
    bundles: false,
    options: `-q --project= --account= --configuration= --billing-project= --format= --flatten= --flags-file= --verbosity=
      --impersonate-service-account= --access-token-file= --trace-token= --quiet --log-http`,
  },
};
