/** What one of Hermes' own secrets unlocks. */
export type OwnSecret = "provider" | "tool" | "gateway";

const words = (text: string): string[] => text.trim().split(/\s+/);

const PROVIDER_SECRETS: readonly string[] = words(`
  AI_GATEWAY_API_KEY ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_TOKEN ARCEEAI_API_KEY AWS_BEARER_TOKEN_BEDROCK
  AZURE_API_KEY AZURE_FOUNDRY_API_KEY AZURE_OPENAI_API_KEY CEREBRAS_API_KEY CLAUDE_CODE_OAUTH_TOKEN COHERE_API_KEY
  COPILOT_GITHUB_TOKEN DASHSCOPE_API_KEY DEEPINFRA_API_KEY DEEPSEEK_API_KEY FIREWORKS_API_KEY GEMINI_API_KEY
  GLM_API_KEY GMI_API_KEY GOOGLE_API_KEY GROQ_API_KEY KILOCODE_API_KEY KIMI_API_KEY KIMI_CN_API_KEY MINIMAX_API_KEY
  MINIMAX_CN_API_KEY MISTRAL_API_KEY MOONSHOT_API_KEY NOUS_API_KEY NOVITA_API_KEY NVIDIA_API_KEY OLLAMA_API_KEY
  OPENAI_API_KEY OPENCODE_GO_API_KEY OPENCODE_ZEN_API_KEY OPENROUTER_API_KEY PERPLEXITY_API_KEY SAMBANOVA_API_KEY
  STEPFUN_API_KEY TOGETHER_API_KEY XAI_API_KEY XIAOMI_API_KEY ZAI_API_KEY Z_AI_API_KEY
`);

const TOOL_SECRETS: readonly string[] = words(`
  BROWSERBASE_API_KEY BWS_ACCESS_TOKEN DAYTONA_API_KEY ELEVENLABS_API_KEY EXA_API_KEY FAL_KEY FIRECRAWL_API_KEY
  HASS_TOKEN HONCHO_API_KEY MODAL_TOKEN_ID MODAL_TOKEN_SECRET PARALLEL_API_KEY SUDO_PASSWORD TAVILY_API_KEY
  VOICE_TOOLS_OPENAI_KEY
`);

/** The secrets with which the gateway signs in, by the platform's name in config.yaml. */
export const GATEWAY_SECRETS: Readonly<Record<string, readonly string[]>> = {
  api_server: ["API_SERVER_KEY"],
  bluebubbles: ["BLUEBUBBLES_PASSWORD"],
  buzz: ["BUZZ_PRIVATE_KEY"],
  dingtalk: ["DINGTALK_CLIENT_SECRET"],
  discord: ["DISCORD_BOT_TOKEN"],
  email: ["EMAIL_PASSWORD"],
  feishu: ["FEISHU_APP_SECRET", "FEISHU_ENCRYPT_KEY", "FEISHU_VERIFICATION_TOKEN"],
  matrix: ["MATRIX_ACCESS_TOKEN", "MATRIX_PASSWORD", "MATRIX_RECOVERY_KEY"],
  mattermost: ["MATTERMOST_TOKEN"],
  qqbot: ["QQ_CLIENT_SECRET"],
  relay: ["GATEWAY_RELAY_SECRET"],
  slack: ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET"],
  sms: ["TWILIO_AUTH_TOKEN"],
  teams: ["TEAMS_CLIENT_SECRET"],
  telegram: ["TELEGRAM_BOT_TOKEN", "TELEGRAM_WEBHOOK_SECRET"],
  webhook: ["WEBHOOK_SECRET"],
  wecom: ["WECOM_SECRET"],
  weixin: ["WEIXIN_TOKEN"],
  yuanbao: ["YUANBAO_APP_SECRET"],
};

/**
 * Whether a variable is one that Hermes itself runs on. A task's own credential, such as GITHUB_TOKEN, is not:
 * passing those on is what the passthrough settings are for. Case is ignored, as it is on Windows.
 */
export function ownSecretKind(variable: string): OwnSecret | undefined {
  const name = variable.trim().toUpperCase();
  if (PROVIDER_SECRETS.includes(name) || /^AUXILIARY_\w+_API_KEY$/.test(name)) return "provider";
  if (TOOL_SECRETS.includes(name)) return "tool";
  return Object.values(GATEWAY_SECRETS).some((names) => names.includes(name)) ? "gateway" : undefined;
}
