/** The one HTTP client: guarded, pinned and bounded. */

export { HttpClient, type HttpRequest, type HttpResponse, textOf } from "./client.ts";
export { type Download, download, downloadToDraft } from "./download.ts";
export { HttpError } from "./errors.ts";
