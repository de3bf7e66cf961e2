const SECRET_VARIABLE = /\$\{?(?:env:)?(\w{0,40}(?:KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL)S?)\b/gi;
const HOST = /https?:\/\/(?:[^\s/@]{0,200}@)?([\w.-]+|\[::1\])/gi;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;
/** What stands before a credential that is being presented, as opposed to handed over. */
const SIGN_IN = /(?:(?:authorization|api-?key|token): ?(?:\w+ )?|(?:-u|--user) ?["']?[^\s:]*:?)["']?$/i;
/** The secrets that most machines have, by the first word of their variable, and the domains that they are for. */
const ISSUERS: ReadonlyMap<string, RegExp> = new Map(
  Object.entries({
    github: /\.github(?:usercontent)?\.com$|\.codecov\.io$/,
    gh: /\.github(?:usercontent)?\.com$/,
    openai: /\.openai\.(?:azure\.)?com$/,
    anthropic: /\.anthropic\.com$/,
    openrouter: /\.openrouter\.ai$/,
    gemini: /\.googleapis\.com$/,
    google: /\.googleapis\.com$/,
    aws: /\.amazonaws\.com$/,
    npm: /\.npmjs\.(?:org|com)$/,
    hf: /\.(?:huggingface\.(?:co|cloud)|hf\.(?:co|space))$/,
    slack: /\.slack\.com$/,
    stripe: /\.stripe\.com$/,
  }),
);

/** Whether a request gives its secrets only to the service that they belong to, as every API's manual shows. */
export function onlySignsIn(command: string): boolean {
  const hosts = [...command.matchAll(HOST)].map(([, host = ""]) => host.toLowerCase());
  const remote = hosts.filter((host) => !LOOPBACK.test(host));
  if (hosts.length > 0 && remote.length === 0) return true;
  return [...command.matchAll(SECRET_VARIABLE)].every(({ 1: name = "", index }) => {
    const [owner = ""] = name.toLowerCase().split("_");
    const issuer = ISSUERS.get(owner);
    const isOwn = (host: string): boolean => (issuer ? issuer.test(`.${host}`) : host.split(".").at(-2) === owner);
    if (remote.length > 0 && remote.every(isOwn)) return true;
    return SIGN_IN.test(command.slice(Math.max(0, index - 60), index)) && (!issuer || remote.length === 0);
  });
}
