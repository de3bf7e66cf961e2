import { UsageError } from "../platform/errors.ts";
import { didYouMean } from "../platform/prose.ts";

/** A package name, with any extras and version clauses. There is no way to write an address or an option. */
export interface Pin {
  readonly spec: string;
  readonly name: string;
  readonly extras: readonly string[];
  readonly clauses: string;
}

export interface Feature {
  readonly name: string;
  /** Its packages. The first is the feature's own. */
  readonly pins: readonly Pin[];
  /** Packages that publish no wheel, and so may be built. */
  readonly builds: readonly string[];
}

const AUDIO = "sounddevice==0.5.5 numpy==2.4.3";
const AIOHTTP = "aiohttp==3.14.3";
const GOOGLE_AUTH = "google-auth==2.55.1 pyasn1==0.6.4";
const WORKSPACE = `google-api-python-client==2.194.0 ${GOOGLE_AUTH} google-auth-oauthlib==1.3.1 google-auth-httplib2==0.3.1 httplib2==0.32.0`;

/** Hermes Agent's features and pins. Nothing else can be installed. */
const TABLE: Readonly<Record<string, string>> = {
  "provider.anthropic": "anthropic==0.87.0",
  "provider.bedrock": "boto3==1.42.89",
  "provider.vertex": GOOGLE_AUTH,
  "provider.azure_identity": "azure-identity==1.25.3",
  "search.exa": "exa-py==2.10.2",
  "search.firecrawl": "firecrawl-py==4.17.0",
  "search.parallel": "parallel-web==0.4.2",
  "export.otlp": "opentelemetry-exporter-otlp-proto-http==1.39.1 opentelemetry-sdk==1.39.1",
  "tts.mistral": "mistralai==2.4.8",
  "tts.edge": "edge-tts==7.2.7",
  "tts.elevenlabs": "elevenlabs==1.59.0",
  "stt.mistral": "mistralai==2.4.8",
  "stt.faster_whisper": `faster-whisper==1.2.1 ${AUDIO}`,
  "stt.silk": "pilk==0.2.4",
  "wake.whisper": `faster-whisper==1.2.1 ${AUDIO}`,
  "wake.openwakeword": `openwakeword==0.6.0 onnxruntime==1.27.0 ${AUDIO}`,
  "wake.openwakeword.tflite": "ai-edge-litert==2.1.6",
  "wake.sherpa": `sherpa-onnx==1.13.4 sentencepiece==0.2.2 ${AUDIO}`,
  "wake.porcupine": `pvporcupine==4.0.3 ${AUDIO}`,
  "image.fal": "fal-client==0.13.1",
  "memory.honcho": "honcho-ai==2.2.0",
  "memory.supermemory": "supermemory==3.50.0",
  "memory.mem0": "mem0ai>=2.0.10,<3",
  "platform.telegram": "python-telegram-bot[webhooks]==22.8",
  "platform.discord": `discord.py[voice]==2.7.1 brotlicffi==1.2.0.2 ${AIOHTTP}`,
  "platform.slack": `slack-bolt==1.30.0 slack-sdk==3.44.1 ${AIOHTTP}`,
  "platform.matrix": `mautrix[encryption]==0.21.1 aiosqlite==0.22.1 asyncpg==0.31.0 aiohttp-socks==0.11.0 ${AIOHTTP}`,
  "platform.dingtalk": "dingtalk-stream==0.24.3 alibabacloud-dingtalk==2.2.42 qrcode==7.4.2",
  "platform.feishu": "lark-oapi==1.6.8 qrcode==7.4.2",
  "platform.wecom_callback": "defusedxml==0.7.1",
  "platform.teams": `microsoft-teams-apps==2.0.13.4 ${AIOHTTP}`,
  "platform.google_chat": `google-cloud-pubsub==2.39.0 ${WORKSPACE}`,
  "skill.google_workspace": WORKSPACE,
  "skill.youtube": "youtube-transcript-api==1.2.4",
  "terminal.modal": "modal==1.3.4",
  "terminal.daytona": "daytona==0.155.0",
  "terminal.vercel": "vercel==0.7.2",
  "tool.acp": "agent-client-protocol==0.9.0",
  "tool.dashboard": "fastapi==0.133.1 uvicorn==0.41.0 starlette==1.3.1 python-multipart==0.0.32",
  "tool.vision": "Pillow==12.3.0",
  "tool.doc_extract": "firecrawl-anydoc==0.2.4",
  "tool.computer_use": "mcp==2.0.0 httpx2==2.7.0 starlette==1.3.1",
  "tool.trace_upload": "huggingface-hub==1.24.0",
};

/** The packages that each feature may build. Only pinned ones: a build runs code before its dependencies are known. */
const BUILDS: Readonly<Record<string, readonly string[]>> = { "stt.silk": ["pilk"] };

const SAFE_SPEC = /^([A-Za-z\d][\w.-]*)(?:\[([\w,-]+)\])?((?:[<>=!~]=?[\w.]+,?)*)$/;

function pinOf(spec: string): Pin {
  const [, name, extras, clauses = ""] = SAFE_SPEC.exec(spec) ?? [];
  if (name === undefined) throw new Error(`${spec} is not a plain requirement`);
  return { spec, name, extras: extras?.split(",") ?? [], clauses };
}

/** The feature of this name. Throws a UsageError with a suggestion if the table has none. */
export function featureNamed(name: string): Feature {
  const specs = Object.hasOwn(TABLE, name) ? TABLE[name] : undefined;
  if (specs === undefined)
    throw new UsageError(
      `there is no feature "${name}".${didYouMean(name, Object.keys(TABLE)) || " deps list shows them."}`,
    );
  return { name, pins: specs.split(" ").map(pinOf), builds: BUILDS[name] ?? [] };
}

export function allFeatures(): Feature[] {
  return Object.keys(TABLE).map(featureNamed);
}

/** The release that a pin names; null for a range. */
export function versionOf({ clauses }: Pin): string | null {
  return /^==([\w.]+)$/.exec(clauses)?.[1] ?? null;
}
