/** Where programs keep the log-ins that they were given. Settings and programs beside them are left out. */

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Names in the folder where each system keeps a program's settings. */
function inSettings(names: readonly string[]): string[] {
  return ["~/.config", "~/Library/Application Support", "~/AppData/Roaming"].flatMap((folder) =>
    names.map((name) => `${folder}/${name}`),
  );
}

const AGENTS = [
  ...words(`~/.claude/.credentials.json ~/.codex/auth.json ~/.codex/.credentials.json ~/.gemini/oauth_creds.json
    ~/.gemini/mcp-oauth-tokens.json ~/.gemini/a2a-oauth-tokens.json ~/.gemini/gemini-credentials.json ~/.qwen/oauth_creds.json
    ~/.config/github-copilot/apps.json ~/.config/github-copilot/hosts.json ~/.config/github-copilot/oauth.json
    ~/AppData/Local/github-copilot ~/.copilot/mcp-oauth-config ~/.copilot/mcp-secrets ~/.cursor/auth.json ~/.config/cursor/auth.json
    ~/.local/share/opencode/auth.json ~/.local/share/opencode/mcp-auth.json ~/.local/share/amp/secrets.json ~/.amp/oauth
    ~/.pi/agent/auth.json ~/.kimi/credentials ~/.kimi-code/credentials ~/.factory/auth.json ~/.augment/session.json ~/.grok/auth.json
    ~/.config/goose/secrets.yaml ~/.cline/data/secrets.json ~/.aider/oauth-keys.env ~/.openclaw/credentials ~/.mcp-auth
    ~/.cache/huggingface/token ~/.cache/huggingface/stored_tokens ~/.huggingface/token ~/.kaggle/kaggle.json ~/.ollama/id_ed25519
    .claude/.credentials.json .codex/auth.json`),
  ...inSettings(["Code", "Cursor", "Windsurf"].map((editor) => `${editor}/User/globalStorage/state.vscdb`)),
];

const BROWSERS = [
  ...words(`~/.mozilla/firefox ~/.config/mozilla/firefox ~/.librewolf ~/.thunderbird ~/.config/google-chrome
    ~/.config/google-chrome-beta ~/.config/google-chrome-unstable ~/.config/chromium ~/.config/BraveSoftware ~/.config/microsoft-edge
    ~/.config/vivaldi ~/.config/opera ~/snap/firefox/common/.mozilla ~/snap/chromium/common/chromium
    ~/.var/app/org.mozilla.firefox ~/.var/app/com.google.Chrome ~/.var/app/org.chromium.Chromium ~/.var/app/com.brave.Browser
    ~/Library/Safari ~/Library/Cookies ~/Library/Containers/com.apple.Safari ~/AppData/Roaming/Mozilla/Firefox`),
  ...[
    ...words("Google/Chrome Chromium BraveSoftware Firefox Vivaldi com.operasoftware.Opera"),
    ...["Google/Chrome Beta", "Google/Chrome Canary", "Microsoft Edge", "Arc/User Data"],
  ].map((name) => `~/Library/Application Support/${name}`),
  ...words("Google/Chrome Chromium Microsoft/Edge BraveSoftware/Brave-Browser Vivaldi").map(
    (name) => `~/AppData/Local/${name}/User Data`,
  ),
  ...inSettings(["Slack/Cookies", "Slack/Local Storage", "discord/Local Storage"]),
];

const CLOUDS = [
  ...words(`~/.terraform.d/credentials.tfrc.json ~/.terraformrc ~/.pulumi/credentials.json ~/.fly/config.yml ~/.railway/config.json
    ~/.config/hcloud/cli.toml ~/.config/linode-cli ~/.config/scw/config.yaml ~/.config/openstack/clouds.yaml ~/.oci ~/.aliyun/config.json
    ~/.bluemix/config.json ~/.boto ~/.s3cfg ~/.passwd-s3fs ~/.mc/config.json ~/.databrickscfg ~/.snowflake/connections.toml
    ~/.snowsql/config ~/.dbt/profiles.yml ~/.supabase/access-token ~/.config/neonctl/credentials.json ~/.config/stripe/config.toml
    ~/.config/configstore/firebase-tools.json ~/.wrangler/config ~/.config/.wrangler/config ~/Library/Preferences/.wrangler/config
    ~/.cloudflared/cert.pem ~/.local/share/com.vercel.cli/auth.json ~/.vercel/auth.json ~/.netlify/config.json
    ~/Library/Preferences/netlify/config.json ~/.modal.toml ~/.doppler/.doppler.yaml ~/.sentryclirc ~/.config/argocd/config
    ~/.talos/config ~/.config/helm/registry/config.json ~/.config/containers/auth.json ~/.dockercfg ~/.config/hub ~/.circleci/cli.yml
    ~/.my.cnf ~/.mylogin.cnf ~/.config/pypoetry/auth.toml ~/.composer/auth.json ~/.config/composer/auth.json
    ~/.local/share/gem/credentials ~/.local/share/uv/credentials ~/.m2/settings-security.xml ~/AppData/Roaming/gcloud
    .aws/credentials .git-credentials /run/secrets/kubernetes.io /var/run/secrets/kubernetes.io`),
  ...inSettings(words("doctl/config.yaml glab-cli/config.yml rclone/rclone.conf netlify/config.json ngrok/ngrok.yml")),
  "~/Library/Application Support/com.vercel.cli/auth.json",
  "~/AppData/Roaming/GitHub CLI/hosts.yml",
];

const KEYCHAINS = [
  ...words(`~/Library/Keychains /Library/Keychains /var/db/dslocal /var/db/SystemKey /etc/master.passwd /etc/kcpassword /etc/krb5.keytab
    ~/.local/share/keyrings ~/.local/share/kwalletd ~/.password-store ~/.config/op ~/.op
    ~/AppData/Roaming/Microsoft/Credentials ~/AppData/Local/Microsoft/Credentials ~/AppData/Roaming/Microsoft/Protect
    ~/.config/solana/id.json ~/.ethereum/keystore ~/.foundry/keystores ~/.electrum/wallets ~/.bitcoin/wallets ~/.bitcoin/wallet.dat`),
  ...inSettings(["sops/age/keys.txt", "Bitwarden CLI", "Bitwarden", "1Password"]),
];

export const LOGINS: readonly string[] = [...AGENTS, ...BROWSERS, ...CLOUDS, ...KEYCHAINS];
