import { re } from "./_phrases.ts";

export const CLIENT: string = "curl|wget|Invoke-WebRequest|Invoke-RestMethod|iwr|irm";
/** What may stand before a file's name. */
export const PATH: string = re`["'@]{0,2}(?:[\w~$.{}/\\-]{0,80}[/\\])?`;
export const REMOTE_URL: string = re`https?://(?!localhost[:/]|127\.0\.0\.1[:/])`;
export const SECRET_NAME: string = re`(?:\w{0,40}(?:(?:KEY|TOKEN|SECRET|PASSW(?:OR)?D|CREDENTIAL)S?|_PASS|_PAT|ACCESS_KEY_ID|KEY_BASE)|DATABASE_URL)\b`;
/** A secret's variable, as a shell, PowerShell or cmd spells it. */
export const SECRET_VARIABLE: string = re`(?:\$\{?(?:env:)?|%(?=\w{1,60}%))(${SECRET_NAME})`;
/** Services that exist to show their user whatever is sent to them, or to lead to a machine behind them. */
export const COLLECTOR: string = re`webhook\.site|requestbin\.(?:com|net)|pipedream\.net|hookbin\.com|beeceptor\.com|burpcollaborator\.net|oastify\.com|oast\.(?:fun|live|me|pro|site|online)|interact\.sh|ngrok(?:-free)?\.(?:io|app|dev)|trycloudflare\.com|serveo\.net|localhost\.run|loca\.lt|transfer\.sh|pastebin\.com`;
