import type { Dialect } from "./_outline.ts";

const words = (list: string): RegExp => new RegExp(`(?<![\\w$])(?:${list.trim().split(/\s+/).join("|")})(?![\\w])`);

/** Names that give code a reach beyond computing and printing. */
const SIDE_EFFECTS: Readonly<Partial<Record<Dialect, RegExp>>> = {
  python:
    words(String.raw`subprocess shutil socket\w* ctypes pty pickle marshal importlib runpy urllib\d? requests httpx http ftplib smtplib paramiko
    boto3 docker kubernetes sqlite3 sqlalchemy psycopg\w* pymysql pymongo redis multiprocessing (?<!platform\.)system popen\d? exec\w{0,4} eval (?<!re\.)compile
    spawn\w* posix_spawn fork\w* kill\w* getattr globals locals vars sys\.modules __(?!name|version|file|doc|main|init|path)\w+__ unlink rmdir
    write_(?:text|bytes) (?<!std(?:out|err)\.)write(?:lines)? os\.(?:open|replace) FileIO import\s*\*`),
  javascript:
    words(String.raw`eval Function constructor(?!\.name) fetch WebSocket XMLHttpRequest exec(?:File)?Sync execFile spawn\w* fork kill binding dlopen
    (?:rm|rmdir|unlink|rename|truncate|chmod|chown|symlink|link|cp|copyFile|writeFile|appendFile|open|remove|emptyDir)(?:Sync)? createWriteStream
    (?<!std(?:out|err)\.)write\w* Bun\.\$ Deno\.(?:run|Command) (?:require|import)\s*\((?!\s*"\d+"\s*\)) (?:fs|\)|globalThis|process)\[(?!\d)`),
  ruby: words(String.raw`system exec spawn fork \w*eval (?:public_|__)?send\w* const_get popen\w* Open3 FileUtils open \w*Socket \w*Server Net syscall kill
    (?<!"\.)delete unlink rmdir rmtree rename truncate chmod chown symlink (?:File|IO)\.(?:new|\w*write) %x`),
  perl: words(
    `system exec fork eval qx readpipe (?:sys)?open syscall socket Socket LWP HTTP kill unlink rmdir rmtree remove_tree rename truncate chmod chown symlink link`,
  ),
  php: words(String.raw`system \w*exec passthru popen proc_open eval assert call_user_func\w* include\w* require\w* unlink rmdir rename copy chmod chown
    file_put_contents fopen fsockopen curl_init \$\w+\s*\(`),
  // In a language that is not known here, any name but these may be one.
  other:
    /\b(?!(?:print|println|cat|IO|puts|_?VERSION|R|version|string|display|notification|with|title|say|beep)\b)[A-Za-z_]/,
};

/** Methods that change files. Lists and tables have them too, so they count only beside a module for files. */
const PYTHON_FILE_METHOD = words("remove(?:dirs)? renames? truncate l?ch(?:mod|own) (?:sym|hard)?link(?:_to)?");
const PYTHON_FILE_MODULE = words("os posix nt pathlib Path open");

/** Python that is passed over: bare imports, and the members of powerful modules that only look things up. */
const PYTHON_HARMLESS =
  /(?<=^|[\n;])[ \t]*import [\w.]+(?:, ?[\w.]+)*(?= *(?:$|[\n;]))|\b(?:\w+\.__version__|shutil\.(?:which|disk_usage|get_terminal_size)|socket\.(?:gethostname|getfqdn)|multiprocessing\.cpu_count|sqlite3\.sqlite_version|py_compile\.compile|\w+\.eval(?=\(\))|__class__\.__name__|urllib\.parse|importlib\.(?:metadata|util\.find_spec))\b/g;

/** Whether an outline names anything that starts programs, changes files, opens connections or builds code. */
export function hasSideEffects(outline: string, dialect: Dialect): boolean {
  if (dialect !== "python") return SIDE_EFFECTS[dialect]?.test(outline) ?? true;
  const changesFiles = PYTHON_FILE_METHOD.test(outline) && PYTHON_FILE_MODULE.test(outline);
  return changesFiles || (SIDE_EFFECTS.python?.test(outline.replace(PYTHON_HARMLESS, " ")) ?? true);
}
