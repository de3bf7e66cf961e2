import { lazy } from "../../platform/lazy.ts";

/** Loads Unicode's table of confusable characters on first use: it is large, and only international names need it. */
const skeletonOf: () => (text: string) => string = lazy(() => require("unhomoglyph"));
const toUnicode: () => (host: string) => string = lazy(() => require("node:url").domainToUnicode);

/** The scripts that have letters like Latin's, and the country domains where each is at home. */
const LATIN_LIKE: readonly { script: RegExp; name: string; domains: string }[] = [
  { script: /\p{sc=Cyrillic}/u, name: "Cyrillic", domains: "ru su ua by bg rs mk kz kg mn uz tj me" },
  { script: /\p{sc=Greek}/u, name: "Greek", domains: "gr cy" },
  { script: /\p{sc=Armenian}/u, name: "Armenian", domains: "am" },
  { script: /\p{sc=Georgian}/u, name: "Georgian", domains: "ge" },
  { script: /\p{sc=Cherokee}/u, name: "Cherokee", domains: "" },
];

/** Scripts that are ordinarily written together with Latin. */
const LATIN_OR_EAST_ASIAN =
  /^[\p{scx=Latin}\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Bopomofo}]*$/u;
/** Phonetic letters and small capitals, less those that languages spell with. */
const PHONETIC = /(?![ɓɔɖɗəɛɣɨɲʃʉʊʋʒ])[\u01C0-\u01C3\u0250-\u02AF\u1D00-\u1DBF\uA730\uA731]/u;

/** Small capitals. No language spells with them, and Unicode's table leaves several of them out. */
const SMALL_CAPITAL = /[ɢɴʀʏʙʜʟ\u1D00-\u1D22\uA730\uA731]/u;

/** Names trusted with code or money. An accent alone is honest, as in müller.de, unless it imitates one of these. */
const WELL_KNOWN: ReadonlySet<string> = new Set(
  `github githubusercontent gitlab bitbucket npmjs pypi pythonhosted python nodejs rubygems crates golang docker debian
  ubuntu google googleapis gmail apple icloud microsoft amazon amazonaws paypal facebook cloudflare openai anthropic
  huggingface nousresearch coinbase binance`.split(/\s+/),
);

/** How a host, in its ASCII form, passes for another; undefined for an honest name, international or not. */
export function lookalikeReason(host: string): string | undefined {
  if (!host.includes("xn--")) return undefined;
  const labels = (toUnicode()(host) || host).split(".");
  const topLevel = labels.at(-1) ?? "";
  const reason = labels.map((label) => labelReason(label, topLevel)).find(Boolean);
  return reason && `${labels.join(".")} ${reason}`;
}

function labelReason(label: string, topLevel: string): string | undefined {
  if (/^[ -~]*$/.test(label)) return undefined;
  if (/[^\p{L}\p{M}\p{N}\p{Extended_Pictographic}\p{Join_Control}_·・\u05F3\u05F4\u0F0B-]/u.test(label))
    return "holds a symbol that passes for punctuation";
  if (SMALL_CAPITAL.test(label)) return "holds a small capital that passes for a plain letter";
  const letters = label.replace(/\P{L}/gu, "");
  const foreign = LATIN_LIKE.filter(({ script }) => script.test(letters));
  const hasLatin = /\p{sc=Latin}/u.test(letters);
  const [only] = foreign;
  if (only && (hasLatin || foreign.length > 1)) return `mixes ${only.name} letters with those of another script`;

  const skeleton = skeletonOf()(label).toLowerCase();
  const passesForAscii = /^[a-z\d-]+$/.test(skeleton);
  if (hasLatin && passesForAscii && (PHONETIC.test(label) || !LATIN_OR_EAST_ASIAN.test(letters)))
    return `passes for ${skeleton}`;
  const bare = label.normalize("NFD").replace(/\p{M}/gu, "");
  const plain = [...bare]
    .map((char) => (char < "\x80" ? char : skeletonOf()(char)))
    .join("")
    .replace(/\p{M}/gu, "");
  const imitated = [plain, plain.replaceAll("i", "l")].find((name) => WELL_KNOWN.has(name));
  if (imitated) return `passes for ${imitated}`;
  const isAtHome = only && (only.script.test(topLevel) || only.domains.split(" ").includes(topLevel));
  return only && passesForAscii && !isAtHome
    ? `is written in ${only.name} letters that pass for ${skeleton}`
    : undefined;
}
