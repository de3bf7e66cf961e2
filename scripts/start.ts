// npm start. Bun obeys the bunfig.toml, .env and tsconfig.json of the folder that it starts in, and the caller's may be
// an untrusted checkout. So Bun starts in this project, and moves only once those are read.
process.chdir(process.env.INIT_CWD ?? ".");
await import("../cmd/main.ts");

export {};
