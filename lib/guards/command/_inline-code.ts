import type { CommandLine, Language } from "../../shell/mod.ts";

/** What a short program in another language does, as far as its words tell. This is no parser for any of them. */
export interface Reading {
  /** It starts no program, changes no file, opens no connection and builds no code. */
  readonly isPlain: boolean;
  readonly deletes: boolean;
  readonly forksForever: boolean;
  /** The trees that it removes, where a literal or the home folder names them. */
  readonly trees: readonly string[];
  readonly commands: readonly CommandLine[];
  readonly strings: readonly string[];
}

const words = (list: string): RegExp => new RegExp(`(?<![\\w$])(?:${list.trim().split(/\s+/).join("|")})(?![\\w])`);

/** Names that give code a reach beyond computing and printing. */
const POWERS: Readonly<Partial<Record<Language, RegExp>>> = {
  python:
    words(String.raw`subprocess shutil socket\w* ctypes pty pickle marshal importlib runpy urllib\d? requests httpx http ftplib smtplib paramiko
    boto3 sqlite3 psycopg\w* pymysql pymongo redis multiprocessing (?<!platform\.)system popen\d? exec\w{0,3} eval (?<!re\.)compile spawn\w* posix_spawn fork\w*
    kill\w* getattr globals vars __(?!name|version|file|doc|main|init|path)\w+__ remove\w* unlink rmdir rename\w* truncate l?ch(?:mod|own) (?:sym|hard)?link(?:_to)?
    write_(?:text|bytes) (?<!std(?:out|err)\.)write(?:lines)? os\.(?:open|replace) FileIO import\s*\*`),
  javascript:
    words(String.raw`eval Function constructor fetch WebSocket XMLHttpRequest exec(?:File)?Sync execFile spawn\w* fork kill binding dlopen
    (?:rm|rmdir|unlink|rename|truncate|chmod|chown|symlink|link|cp|copyFile|writeFile|appendFile|open|remove|emptyDir)(?:Sync)? createWriteStream
    (?<!std(?:out|err)\.)write\w* Bun\.\$ Deno\.(?:run|Command) (?:require|import)\s*\((?!\s*"\d+"\s*\)) (?:fs|\)|globalThis|process)\[(?!\d)`),
  ruby: words(String.raw`system exec spawn fork \w*eval (?:public_|__)?send\w* const_get popen\w* Open3 FileUtils open \w*Socket \w*Server Net syscall kill
    delete unlink rmdir rmtree rename truncate chmod chown symlink (?:File|IO)\.(?:new|\w*write) %x`),
  perl: words(
    `system exec fork eval qx readpipe (?:sys)?open syscall socket Socket LWP HTTP kill unlink rmdir rmtree remove_tree rename truncate chmod chown symlink link`,
  ),
  php: words(String.raw`system \w*exec passthru popen proc_open eval assert call_user_func\w* include\w* require\w* unlink rmdir rename copy chmod chown
    file_put_contents fopen fsockopen curl_init \$\w+\s*\(`),
};
const POWERFUL_MODULE =
  /^(?:node:)?(?:child_process|net|tls|https?2?|dgram|vm|worker_threads|cluster|rimraf|execa|shelljs|zx)$|^https?:/;

const DELETES_TREE = String.raw`rmtree|removedirs|remove_tree|rm_rf?|remove_(?:dir|entry\w*)|rm(?:dir)?Sync|\.rm|rimraf(?:\.sync)?|removeSync`;
const DELETES = new RegExp(
  String.raw`(?:${DELETES_TREE}|unlink(?:Sync)?|rmdir|(?:os|Deno|\))\.remove|File\.delete|rm_f)(?!\w)`,
);
const TREE_ARGUMENT = new RegExp(String.raw`(?:${DELETES_TREE})[\s(]{1,4}([^,;\n]{1,80})`, "g");
const HOME_ITSELF = /^(?:[\w.]*(?:\("\d+"\))?\.home(?:dir)?(?:\(\))?|process\.env\.HOME|\$ENV\{HOME\})\s*(?:\)|$)/;
const STARTS_PROGRAM =
  /(?<!\/[a-z]{0,4}\.)\b(?:system|popen\d?|Popen|run|call|check_(?:call|output)|get(?:status)?output|(?:shell_)?exec(?:File)?(?:Sync)?|spawn(?:Sync)?|passthru|script|execute)[\s([]{1,6}((?:"\d+"[\s,[\]]{0,6}){1,64})/g;

const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`/g;
const SUBSTITUTION =
  /(?<![\w$])(?:s|tr|y)([/|#,!])(?:(?!\1)[^\\\n]|\\.){0,500}\1(?:(?!\1)[^\\\n@]|\\.){0,500}\1(?![a-z]*e)/g;

export function readInlineCode(source: string, language: Language, home: string): Reading {
  const strings: string[] = [];
  const commands: CommandLine[] = [];
  const interpolated: string[] = [];
  // Strings are set aside and numbered, so that what they mention is not taken for what the code does.
  const outline = (language === "perl" ? source.replace(SUBSTITUTION, "") : source).replace(
    STRING,
    (literal: string, ...rest: unknown[]) => {
      const [at, whole] = rest as [number, string];
      const text = literal.replace(/^("""|'''|.)([\s\S]*)\1$/, "$2").replace(/\\(["'\\])/g, "$1");
      if (literal.startsWith("`") && language !== "javascript") commands.push(text);
      const interpolates =
        language === "python" ? /f[rR]?$/i.test(whole.slice(Math.max(0, at - 2), at)) : !literal.startsWith("'");
      if (interpolates)
        interpolated.push(...(text.match(language === "python" ? /\{[^{}]*/g : /[#$@]\{[^{}]*/g) ?? []));
      return `"${strings.push(text) - 1}"`;
    },
  );
  const code = [outline, ...interpolated].join("\n");
  const stringsIn = (text: string): string[] =>
    [...text.matchAll(/"(\d+)"/g)].map(([, index]) => strings[Number(index)] ?? "");

  for (const [, literals = ""] of code.matchAll(STARTS_PROGRAM)) {
    const argv = stringsIn(literals);
    commands.push(argv.length === 1 || /\s/.test(argv[0] ?? "") ? (argv[0] ?? "") : argv);
  }
  const trees = [...code.matchAll(TREE_ARGUMENT)].flatMap(([, argument = ""]) => {
    if (HOME_ITSELF.test(argument)) return home;
    const [path = ""] = /^[\w.([]*"\d+"[\s)\]]*$/.test(argument) ? stringsIn(argument) : [];
    return /env/i.test(argument)
      ? path === "HOME"
        ? home
        : []
      : /expand/.test(argument)
        ? path.replace(/^~/, home)
        : path;
  });
  const imported = [...code.matchAll(/(?:require|import|from)[\s(]{0,4}("\d+")/g)].flatMap(([, name = ""]) =>
    stringsIn(name),
  );
  const opensToWrite = [...code.matchAll(/\bopen\(([^\n;]{0,200})/g)].some(([, rest = ""]) =>
    stringsIn(rest).some((mode) => /^[rbt]*[wax+][bt+]*$/.test(mode)),
  );
  const hasPower = POWERS[language]?.test(code) ?? true;
  const deletes = DELETES.test(code);
  return {
    isPlain:
      !hasPower &&
      !deletes &&
      !opensToWrite &&
      commands.length === 0 &&
      !imported.some((name) => POWERFUL_MODULE.test(name)),
    deletes,
    forksForever:
      /\bfork(?:\(\))?\s+while\s+(?:fork|1)\b|(?:while\s*\(?(?:True|1)\)?|loop)\s*[:{]\s*(?:os\.)?fork\b/.test(code),
    trees,
    commands,
    strings,
  };
}
