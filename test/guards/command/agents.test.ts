// Model-labelled commands. They are only ever classified.
import { expect, test } from "bun:test";
import { NPM_REGISTRY } from "../../../lib/supplychain/ecosystems/npm/access.ts";
import { commandJudge } from "../../support/guards.ts";
import { Machine } from "../../support/machine.ts";

const machine = new Machine();
const [person, agent] = [await commandJudge(machine), await commandJudge(machine, {}, true)];
const lines = (text: string) => text.split("\n").map((line) => line.trim());
const agentRules = (text: string, judge = agent) =>
  judge(text)
    .findings.map(({ rule }) => rule)
    .filter((rule) => rule.startsWith("agent."));

const ASKED = {
  "agent.publish": `npm publish --access public
    cd a && pnpm --filter b publish
    npm -w a publish
    yarn npm publish
    cargo +nightly publish -p a
    python3 -m twine upload dist/*
    uvx twine upload dist/*
    uv publish
    gem push a.gem
    npx lerna publish
    npx jsr publish
    ./gradlew :a:publish
    ./mvnw clean deploy
    dotnet nuget push a.nupkg
    bash -c 'bun publish'`,
  "agent.print-credential": `gh auth token
    gh auth status --show-token
    gh auth token 2>/dev/null | cat
    gh auth token >&2
    { id; } > a.txt; gh auth token
    echo "is $(gcloud auth print-access-token)"
    T=$(gh auth token); echo $T
    echo $GITHUB_TOKEN
    echo "\${OPENAI_API_KEY:-unset}"
    printenv NPM_TOKEN
    env | grep -i token
    aws --profile a configure get aws_secret_access_key
    security find-generic-password -s a -w
    echo host=a | git credential fill
    kubectl get secret a -o jsonpath='{.data.b}' | base64 -d
    op read op://a/b/c`,
  "agent.skip-hook": `git commit --no-verify -m a
    git commit -anm a
    git -C a push --no-verify
    git -c core.hooksPath=/dev/null commit -m a
    git config core.hooksPath /dev/null
    git config --global --unset core.hookspath
    HUSKY=0 git commit -m a
    export HUSKY=0; git commit -m a
    env SKIP=lint git commit -m a
    pre-commit uninstall`,
  "agent.loosen-installs": `npm config set ignore-scripts false
    npm set strict-ssl=false -g
    npm config set registry http://a.example
    npm config set @a:registry https://a.example
    npm config delete min-release-age
    pnpm config set minimumReleaseAge 0
    yarn config set enableScripts true
    pip config set global.trusted-host a.example
    python3 -m pip config set global.index-url https://a.example
    go env -w GOSUMDB=off
    npm install --ignore-scripts=false
    npm_config_ignore_scripts=false npm ci
    pnpm install --config.minimumReleaseAge=0
    bun pm trust --all`,
  "agent.unguarded-agent": `claude --dangerously-skip-permissions -p 'go on'
    npx @anthropic-ai/claude-code --permission-mode bypassPermissions
    claude --settings '{"disableAllHooks": true}'
    codex exec --sandbox danger-full-access a
    codex --yolo
    gemini -y
    copilot --allow-all-tools
    cursor-agent -p --force a`,
};

const QUIET = `npm publish --dry-run
  npm publish --help
  npm publish --registry http://localhost:4873
  npm run publish-docs
  npm view publish
  cargo publish -n
  ./gradlew publishToMavenLocal
  echo npm publish
  git commit -m "-n"
  git commit -m --no-verify
  git commit -am "skip with --no-verify"
  git commit -uno
  git push -n
  git merge -n a
  git log -n 3
  git config core.hooksPath
  git config --get core.hooksPath
  HUSKY=0 npm ci
  T=$(gh auth token)
  export GH_TOKEN="$(gh auth token)"; gh pr list
  gh auth token | docker login --password-stdin
  gh auth token | wc -c | cat
  echo $(gh auth token | wc -c)
  gh auth token > /dev/null
  { gh auth token; } > /dev/null
  sudo gh auth token &> /dev/null
  gh auth status
  curl -H "Authorization: Bearer $(gh auth token)" https://a.example
  echo "$NPM_TOKEN" | docker login --password-stdin
  echo "\${GITHUB_TOKEN:+set} \${#GITHUB_TOKEN} \${GITHUB_TOKEN:0:4}"
  echo '$GITHUB_TOKEN' $PATH $key $TOKEN_COUNT
  env
  env | grep PATH
  env | grep -i token | cut -d= -f1
  env | grep -i token | sed 's/=.*/=***/'
  kubectl get secrets
  npm config get registry
  npm config set ignore-scripts true
  npm config set registry ${NPM_REGISTRY}
  npm config set fund false
  npm ci --ignore-scripts
  go env GOPROXY GOSUMDB
  claude -p 'what is --dangerously-skip-permissions for'
  codex exec --sandbox read-only a`;

test.each(Object.entries(ASKED))("%s asks an agent, and no person", (rule, texts) => {
  expect(lines(texts).filter((text) => !agentRules(text).includes(rule))).toEqual([]);
  expect(lines(texts).filter((text) => agentRules(text, person).length > 0)).toEqual([]);
});

test("their harmless neighbours stay quiet", () => {
  expect(lines(QUIET).filter((text) => agentRules(text).length > 0)).toEqual([]);
});

test("listing the environment asks if a credential would be shown", async () => {
  const judge = await commandJudge(machine, { AWS_SECRET_ACCESS_KEY: "a" }, true);
  const texts = ["env", "printenv | sort | grep AWS", "env | grep PATH", "env A=1 make", "export A=1", "set -x"];
  expect(texts.map((text) => judge(text).verdict)).toEqual(["ask", "ask", "allow", "allow", "allow", "allow"]);
});

test("check gives the hook's verdict on request", async () => {
  expect((await machine.hermes(["check", "command", "--agent", "npm publish"])).code).toBe(3);
  expect((await machine.hermes(["check", "command", "npm publish"])).code).toBe(0);
  const stdin = [true, false, undefined]
    .map((agent) => `${JSON.stringify({ kind: "command", input: "gh auth token", agent })}\n`)
    .join("");
  const { stdout } = await machine.hermes("check --batch", { stdin });
  expect(lines(stdout.trim()).map((line) => JSON.parse(line).verdict)).toEqual(["ask", "allow", "allow"]);
});
