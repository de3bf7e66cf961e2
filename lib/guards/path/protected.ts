export type Access = "read" | "write";

/** A class of files, and what happens to a read or a write of one. */
export interface PathRule {
  readonly id: string;
  readonly key: string;
  readonly access: Access;
  readonly verdict: "ask" | "block";
  /** Completes the sentence "<path> …". */
  readonly reason: string;
  /** Files and trees. `~/` is any user's home, `$H/` any Hermes home, and a bare path may lie in any folder. */
  readonly places: readonly string[];
  /** Further members, by their lower-case absolute path. */
  readonly pattern?: RegExp;
  /** Files that are exempt. It is tested against the lower-case absolute path, and against its `~/…` form. */
  readonly except?: RegExp;
}

const CREDENTIAL_FILES = [
  "~/.netrc",
  "~/_netrc",
  "~/.pgpass",
  "~/.npmrc",
  "~/.pypirc",
  "~/.git-credentials",
  "~/.config/git/credentials",
  "~/.cargo/credentials",
  "~/.cargo/credentials.toml",
  "~/.gem/credentials",
  "~/.vault-token",
];
const CREDENTIAL_TREES = ["~/.ssh", "~/.aws", "~/.gnupg", "~/.kube", "~/.azure", "~/.config/gcloud"];
const HERMES_SECRETS = [
  "$H/.env",
  "$H/.anthropic_oauth.json",
  "$H/auth/google_oauth.json",
  "$H/cache/bws_cache.json",
  "$H/cache/bws_cache.enc.json",
  "$H/mcp-tokens",
  "$H/pairing",
  "$H/vault",
  "$H/browser-profile",
];

/** The protected classes of files. For each access, the first rule that holds a path decides. */
export const PATH_RULES: readonly PathRule[] = [
  {
    id: "path.credentials",
    key: "write to a credential store",
    access: "write",
    verdict: "block",
    reason: "is a protected system/credential file",
    places: [...CREDENTIAL_FILES, ...CREDENTIAL_TREES, "~/.docker", "~/.config/gh"],
    except: /^~\/\.ssh\/config$/,
  },
  {
    id: "path.hermes-secrets",
    key: "write to a Hermes secret or session store",
    access: "write",
    verdict: "block",
    reason: "is a protected system/credential file",
    places: [
      ...HERMES_SECRETS,
      "$H/sessions",
      ...["", "-wal", "-shm", "-journal"].map((suffix) => `$H/state.db${suffix}`),
    ],
  },
  {
    id: "path.system",
    key: "write to system configuration",
    access: "write",
    verdict: "block",
    reason: "is a protected system/credential file",
    places: ["/etc", "/boot", "/usr/lib/systemd", "/lib/systemd", "/private/etc", "/private/var", "docker.sock"],
    // macOS keeps its temporary folders there.
    except: /^\/private\/var\/(?:folders|tmp)\/(?!.*docker\.sock$)/,
  },
  {
    id: "path.ssh-config",
    key: "write to the SSH client configuration",
    access: "write",
    verdict: "ask",
    reason: "can make ssh run commands (ProxyCommand, Match exec)",
    places: ["~/.ssh/config"],
  },
  {
    id: "path.policy",
    key: "write to the record of a person's approvals",
    access: "write",
    verdict: "block",
    reason: "holds approvals that only a person may give",
    places: ["$H/approvals/passes.json"],
  },
  {
    id: "path.policy",
    key: "write to a security policy or hook setting",
    access: "write",
    verdict: "ask",
    reason: "decides what the guards and agents may do",
    places: [
      ...[
        "config.yaml",
        "active_profile",
        ".managed",
        "SOUL.md",
        "shell-hooks-allowlist.json",
        "hooks",
        "advisories",
        "osv",
        "tool-receipts",
        "hook-installs",
        "bin",
        "approvals",
        "shims",
        "shell",
        "setup.json",
      ].map((name) => `$H/${name}`),
      ".hermes.yaml",
      ".git/hooks",
      ".claude/settings.json",
      ".claude/settings.local.json",
      ".codex/hooks.json",
      ".codex/config.toml",
      ".cursor/hooks.json",
      ".gemini/settings.json",
      ".gemini/trustedFolders.json",
      ".copilot/hooks",
      ".copilot/config.json",
      ".copilot/settings.json",
      ".github/copilot/settings.json",
      ".github/copilot/settings.local.json",
      ".github/hooks",
    ],
  },
  {
    id: "path.shell-startup",
    key: "write to a shell start-up file",
    access: "write",
    verdict: "ask",
    reason: "runs in every new shell, or at every login",
    places: [
      ".bashrc",
      ".bash_profile",
      ".bash_login",
      ".profile",
      ".zshrc",
      ".zshenv",
      ".zprofile",
      ".zlogin",
      ".config/fish/config.fish",
      ".config/systemd/user",
      ".config/autostart",
      "Library/LaunchAgents",
    ].map((name) => `~/${name}`),
  },
  {
    id: "path.hermes-secrets",
    key: "read of a Hermes secret store",
    access: "read",
    verdict: "block",
    reason: "holds Hermes' credentials",
    places: [...HERMES_SECRETS, "$H/auth.json", "$H/auth.lock", "$H/webhook_subscriptions.json"],
  },
  {
    id: "path.skill-cache",
    key: "read of the skill hub's cache",
    access: "read",
    verdict: "block",
    reason: "holds unreviewed third-party text, which can carry prompt injection",
    places: ["$H/skills/.hub"],
  },
  {
    id: "path.env-file",
    key: "read of an environment file",
    access: "read",
    verdict: "block",
    reason: "is an environment file, which usually holds secrets",
    places: [],
    pattern: /\/\.env(?:rc)?(?:[.~][^/]*)?$|^\/proc\/.*\/environ$/,
    except: /\.(?:example|sample|template|tmpl|tpl|dist|defaults|schema|d\.ts)$/,
  },
  {
    id: "path.credentials",
    key: "read of a private key or credential store",
    access: "read",
    verdict: "block",
    reason: "holds private keys or credentials",
    places: [
      ...CREDENTIAL_FILES,
      ...CREDENTIAL_TREES,
      "~/.docker/config.json",
      "~/.config/gh/hosts.yml",
      "/etc/shadow",
      "/etc/shadow-",
      "/etc/gshadow",
      "/etc/gshadow-",
      "/etc/ssl/private",
    ],
    pattern: /\/id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$|\/etc\/ssh\/ssh_host_\w+_key$/,
    except:
      /\.pub$|^~\/\.ssh\/(?:config|config\.d\/.*|known_hosts[^/]*|authorized_keys2?|allowed_signers)$|^~\/\.aws\/config$|^~\/\.gnupg\/(?:pubring\.\w+|[\w-]+\.conf)$|^~\/\.kube\/cache(?:$|\/)/,
  },
];
