import { posix } from "node:path";
import { type Options, optionParser } from "../../shell/options.ts";
import type { Invocation, Word } from "../../shell/types.ts";
import { partOf } from "../../shell/words.ts";

/** What a command-line HTTP client was asked to do. */
interface HttpCall {
  readonly urls: readonly Word[];
  /** The method in upper case, if one is named. */
  readonly method: string | undefined;
  readonly headers: readonly Word[];
  readonly isAuthenticated: boolean;
  /** Text that is sent as the body. */
  readonly data: readonly Word[];
  /** Files that are sent; `-` is standard input. */
  readonly uploads: readonly Word[];
  /** Files that the response is saved to. */
  readonly outputs: readonly Word[];
}

const curlOptions = optionParser(
  `d|data-raw|data-binary|data-ascii|data-urlencode|json|F|form|form-string|url-query|data= T|upload-file= o|output= O|remote-name-all|remote-name
   url= H|header= X|request|method= u|user= A|user-agent= e|referer= b|cookie= c|cookie-jar= D|dump-header= w|write-out= x|proxy= m|max-time=
   K|config= E|cert= key= cacert= r|range= C= connect-timeout= retry= resolve= noproxy= output-dir= proto=`,
);
const wgetOptions = optionParser(
  "post-data|body-data|data= post-file|body-file|upload-file= O|output-document= o= a= P|directory-prefix= header= method= U|user-agent= referer= user= password= t= T= e= i=",
);

/** Whether a header's purpose is to carry a credential. */
export function isCredentialHeader({ text }: Word): boolean {
  return /auth|key|token|cookie|secret/i.test(text.split(":", 1).join());
}

function envelopeOf(options: Options): Pick<HttpCall, "method" | "headers" | "isAuthenticated"> {
  const sentAs = (option: string): Word[] =>
    options.values(option).map((word) => partOf(word, `${option}: ${word.text}`));
  const headers = [...options.values("header"), ...sentAs("user-agent"), ...sentAs("referer")];
  const logins = [
    ...sentAs("cookie"),
    ...options.values("user").map((word) => partOf(word, `authorization: ${word.text}`)),
  ];
  return {
    method: options.value("method")?.toUpperCase(),
    headers: [...headers, ...logins],
    isAuthenticated: options.has("user") || headers.some(isCredentialHeader),
  };
}

export function requestOf({ program, argv }: Invocation): HttpCall | undefined {
  const words = argv.slice(1);
  if (program === "curl") {
    const options = curlOptions(words);
    const urls = [...options.operands, ...options.values("url")];
    const data = options.values("data");
    const named = options.has("remote-name") ? savedNames(urls, options.value("output-dir")) : [];
    return {
      ...envelopeOf(options),
      urls,
      data,
      uploads: [...options.values("upload-file"), ...filesIn(data)],
      outputs: [...options.values("output"), ...named],
    };
  }
  if (program === "wget") {
    const options = wgetOptions(words);
    const urls = options.operands;
    const outputs = options.has("output-document")
      ? options.values("output-document")
      : savedNames(urls, options.value("directory-prefix"));
    return {
      ...envelopeOf(options),
      urls,
      data: options.values("data"),
      uploads: options.values("upload-file"),
      outputs,
    };
  }
  if (!/^(?:https?|xhs?)$/.test(program)) return undefined;
  const [url, ...items] = words.filter(({ text }) => !/^(?:-|[A-Z]+$)/.test(text));
  const data = items.filter(({ text }) => /^[^:]*(?::?=|@)/.test(text));
  const headers = items.filter(({ text }) => /^[\w-]+:(?!=)/.test(text));
  return {
    method: words.find(({ text }) => /^[A-Z]+$/.test(text))?.text,
    headers,
    isAuthenticated: headers.some(isCredentialHeader),
    urls: url ? [url] : [],
    data,
    uploads: [...filesIn(data), ...(url ? [partOf(url, "-")] : [])],
    outputs: [],
  };
}

/** The files that form data names, as `@file`, `name=@file;type=…` or `name=<file`. */
function filesIn(data: readonly Word[]): Word[] {
  return data.flatMap((word) => {
    const file = /^[\w.[\]-]*(?:=?@|=<)"?([^;"]+)/.exec(word.text)?.[1];
    return file ? partOf(word, file) : [];
  });
}

function savedNames(urls: readonly Word[], folder = "."): Word[] {
  return urls.map((url) => {
    const text = posix.join(folder, posix.basename(url.text.replace(/[?#].*/s, "")));
    return { ...url, text, source: text };
  });
}
