// Turns Trunk's output into the two things that are shipped: a site that works offline, and one HTML file.
// Usage: node scripts/finish-site.mjs DIST
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const dist = process.argv[2];
const files = readdirSync(dist).sort();
const INLINE_SCRIPT = /<script[^>]*>([\s\S]*?)<\/script>/g;

/** @param {RegExp} pattern */
const read = (pattern) =>
  readFileSync(join(dist, files.find((file) => pattern.test(file)) ?? `no file like ${pattern}`));

/** @param {string | Buffer} content */
const digest = (content) => createHash("sha256").update(content).digest("base64");

/**
 * The page under a policy that runs only its own scripts.
 * @param {string} html
 * @param {string} host what it may load from: its own host, or nothing
 */
function secured(html, host) {
  const hashes = [...html.matchAll(INLINE_SCRIPT)].map(([, script]) => `'sha256-${digest(script)}'`).join(" ");
  const hosted = host ? `connect-src ${host}; manifest-src ${host}; ` : "";
  const policy =
    `default-src 'none'; script-src ${host} ${hashes} 'wasm-unsafe-eval'; worker-src ${host} blob:; ${hosted}` +
    `style-src 'unsafe-inline'; img-src ${host} data: blob:; base-uri 'none'; form-action 'none'`;
  return html.replace(/(?<=Content-Security-Policy" content=")[^"]*/, policy);
}

/**
 * Five letters for four bytes, which is 6% shorter than base64. They run from "(", but for two that a script cannot hold.
 * @param {Buffer} bytes
 */
function base85(bytes) {
  const words = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  const letters = Buffer.alloc((words.length / 4) * 5);
  for (let at = 0; at < letters.length; at++) {
    letters[at] = 40 + (Math.floor(words.readUInt32BE(Math.floor(at / 5) * 4) / 85 ** (4 - (at % 5))) % 85);
  }
  return letters.toString("latin1").replaceAll("<", "!").replaceAll("\\", "#");
}

/** @param {string} html */
function singleFile(html) {
  /** @param {string | Buffer} content */
  const packed = (content) => {
    const bytes = gzipSync(content, { level: 9 });
    return `inflate("${base85(bytes)}", ${bytes.length})`;
  };
  const glue = read(/^app-.*\.js$/).toString();
  const start = /export \{.*?(\w+) as default/.exec(glue)?.[1];
  /** @param {string} name */
  const program = (name) => {
    const script = `${read(new RegExp(`^${name}\\.js$`))}\n${read(/^worker-start\.js$/)}`;
    const wasm = read(new RegExp(`^${name}_bg\\.wasm$`));
    return `${name}: { script: new TextDecoder().decode(await ${packed(script)}), unpack: () => ${packed(wasm)} }`;
  };
  const loader = `<script type="module">${glue}
const inflate = (text, length) => {
  const letters = new TextEncoder().encode(text), words = new DataView(new ArrayBuffer(letters.length));
  for (let at = 0, word = 0; at < letters.length; at++) {
    word = word * 85 + (letters[at] === 33 ? 60 : letters[at] === 35 ? 92 : letters[at]) - 40;
    if (at % 5 === 4) words.setUint32(((at - 4) / 5) * 4, word), (word = 0);
  }
  const bytes = words.buffer.slice(0, length);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
};
const programs = { ${program("worker")}, ${program("formats")} };
window.embeddedProgram = (name) => ({ script: programs[name].script, wasm: programs[name].unpack() });
await ${start}({ module_or_path: await ${packed(read(/^app-.*\.wasm$/))} });
</script>`;
  return html
    .replace(/<link rel="(manifest|modulepreload|preload)"[^>]*>/g, "")
    .replace('href="icon.svg"', `href="data:image/svg+xml;base64,${read(/^icon\.svg$/).toString("base64")}"`)
    .replace(/<script type="module"[^>]*>[\s\S]*?<\/script>/, () => loader);
}

const html = read(/^index\.html$/).toString();
writeFileSync(join(dist, "customer-equity.html"), secured(singleFile(html), ""));
writeFileSync(
  join(dist, "index.html"),
  secured(html.replace("<html ", '<html data-offline="service-worker.js" '), "'self'"),
);
const version = digest(Buffer.concat(files.map((file) => readFileSync(join(dist, file)))));
const serviceWorker = readFileSync(new URL("../www/service-worker.js", import.meta.url), "utf8");
writeFileSync(join(dist, "service-worker.js"), `const SITE = ${JSON.stringify({ version, files })};\n${serviceWorker}`);
