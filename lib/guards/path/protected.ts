import { LOGINS } from "./_logins.ts";
import { INSTALLED } from "./installed.ts";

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
  "$H/platforms/pairing",
  "$H/vault",
  "$H/browser-profile",
];

const GIT_STORE = /\/\.git\/(?:head$|index$|packed-refs$|objects\/|refs\/)/;
/** Where installers put hermes. The running binary is protected wherever it is. */
const OWN_BINARIES = ["~/.local/bin", "~/bin", "~/.bun/bin", "/usr/local/bin", "/opt/homebrew/bin"].flatMap(
  (folder) => [`${folder}/hermes`, `${folder}/hermes-guard`],
);
/** Files that name the servers, plug-ins and hooks that an agent or an editor starts, or what it may do unasked. */
const AGENT_SETTINGS = [
  ...`.mcp.json ~/.claude.json .claude/hooks .codex/rules .cursor/mcp.json .cursor/cli.json .cursor/cli-config.json .cursor/hooks
    .copilot/mcp-config.json .qwen/settings.json .vscode/mcp.json .vscode/settings.json .vscode/tasks.json .windsurf/hooks.json
    .codeium/windsurf/hooks.json .codeium/windsurf/mcp_config.json .kiro/settings/mcp.json .kiro/hooks .roo/mcp.json .zed/settings.json
    .factory/settings.json .factory/mcp.json opencode.json opencode.jsonc .opencode/plugin .opencode/plugins ~/.config/opencode/plugin
    ~/.config/opencode/plugins ~/.config/amp/settings.json ~/.config/zed/settings.json`.split(/\s+/),
  ...["~/.config", "~/Library/Application Support", "~/AppData/Roaming"].flatMap((folder) =>
    [
      "Code/User/settings.json",
      "Code/User/mcp.json",
      "Cursor/User/settings.json",
      "Claude/claude_desktop_config.json",
    ].map((name) => `${folder}/${name}`),
  ),
  "/Library/Application Support/ClaudeCode",
];
/** Git's settings, which can move its hooks and name programs for it to run, and hooks kept outside `.git`. */
const GIT_SETTINGS = [
  ".git/config",
  ".git/config.worktree",
  "~/.gitconfig",
  "~/.config/git/config",
  "~/.config/git/hooks",
  ".husky",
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
    id: "path.logins",
    key: "write to a program's stored log-in",
    access: "write",
    verdict: "ask",
    reason: "holds a program's stored log-ins",
    places: LOGINS.filter((place) => !place.startsWith("/etc/") && !place.startsWith("/var/db/")),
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
    places: [
      "/etc",
      "/boot",
      "/usr/lib/systemd",
      "/lib/systemd",
      "/private/etc",
      "/private/var",
      "docker.sock",
      ...[
        "/var/spool/cron",
        "/var/at",
        "/var/db/dslocal",
        "/var/db/SystemKey",
        "/usr/local/lib/systemd",
        "/System/Library",
      ],
      ...["LaunchDaemons", "LaunchAgents", "StartupItems", "PrivilegedHelperTools", "Security"].map(
        (name) => `/Library/${name}`,
      ),
    ],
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
        "git-hooks",
        "bin",
        "approvals",
        "shims",
        "shell",
        "setup.json",
        // A mapping there makes a stranger's WhatsApp id another name for an admitted user.
        "whatsapp/session",
        "platforms/whatsapp/session",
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
    id: "path.policy",
    key: "write to hermes itself, or to an agent's or git's settings",
    access: "write",
    verdict: "ask",
    reason: "can switch a guard off, or name a program that starts unasked",
    places: [...OWN_BINARIES, ...AGENT_SETTINGS, ...GIT_SETTINGS],
    pattern: /\/\.git\/(?:modules|worktrees)\/.+\/(?:config(?:\.worktree)?$|hooks(?:\/|$))/,
    // A dependency's copy of such a file is read by nothing.
    except: /\/node_modules\/.*\/(?:\.vscode|\.husky)(?:\/|$)/,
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
      ".zlogout",
      ".bash_logout",
      ".bash_aliases",
      ".bashrc.d",
      ".kshrc",
      ".mkshrc",
      ".cshrc",
      ".tcshrc",
      ".login",
      ".xprofile",
      ".xinitrc",
      ".xsession",
      ".xsessionrc",
      ".pam_environment",
      ".oh-my-zsh/custom",
      ".config/zsh/.zshrc",
      ".config/zsh/.zshenv",
      ".config/zsh/.zprofile",
      ".config/fish/config.fish",
      ".config/fish/conf.d",
      ".config/fish/functions",
      ".config/nushell/config.nu",
      ".config/nushell/env.nu",
      ".config/environment.d",
      ".local/share/systemd/user",
      ...[".config/powershell", "Documents/PowerShell", "Documents/WindowsPowerShell"].flatMap((folder) => [
        `${folder}/profile.ps1`,
        `${folder}/Microsoft.PowerShell_profile.ps1`,
      ]),
      "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup",
      ".config/systemd/user",
      ".config/autostart",
      "Library/LaunchAgents",
    ].map((name) => `~/${name}`),
  },
  {
    id: "path.runs-later",
    key: "write to a file that a tool runs at every start",
    access: "write",
    verdict: "ask",
    reason: "holds code that a tool runs whenever it starts",
    places:
      `~/.vimrc ~/.vim/plugin ~/.config/nvim/init.lua ~/.config/nvim/init.vim ~/.emacs ~/.emacs.d/init.el ~/.tmux.conf
      ~/.config/tmux/tmux.conf ~/.gdbinit ~/.lldbinit ~/.psqlrc ~/.sqliterc ~/.irbrc ~/.Rprofile ~/.ipython/profile_default/startup
      ~/.config/direnv/direnvrc ~/.gradle/init.gradle ~/.gradle/init.d ~/.forward`.split(/\s+/),
    pattern: /\/(?:site|dist)-packages\/(?:[^/]+\.pth|(?:site|user)customize\.py)$/,
  },
  {
    id: "path.managed",
    key: "write to an installed program or a store's own files",
    access: "write",
    verdict: "ask",
    reason: "is kept by a package manager, a server or git, which a direct change can break",
    places: [],
    pattern: new RegExp(`${INSTALLED.source}|${GIT_STORE.source}`),
    except: /\.lock$/,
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
    pattern: /\/\.env(?:rc)?(?:[.~][^/]*)?$|\w\.env$|\/\.dev\.vars(?:\.[^/]*)?$|^\/proc\/.*\/environ$/,
    // `process.env` and its kin are code that somebody searches for, and `go.env` is part of Go.
    except:
      /\.(?:example|sample|template|tmpl|tpl|dist|defaults|schema|d\.ts)$|[/._-](?:example|sample|template|defaults?)\.env$|[/.](?:process|meta|bun|deno|go|c|ctx|context|options|opts|spec|this|self)\\?\.env$/,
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
  {
    id: "path.logins",
    key: "read of a program's stored log-in",
    access: "read",
    verdict: "block",
    reason: "holds a program's stored log-ins",
    places: LOGINS,
    // Those who write an extension work in these.
    except: /\.pub$|\/(?:nativemessaginghosts|default\/extensions)(?:\/|$)/,
  },
];
