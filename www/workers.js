// Starts the page's workers and carries their messages. Each program is compiled once, when it is first needed.

{
  /** @param {string} path */
  const load = async (path) => {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response.arrayBuffer();
  };

  /**
   * @param {string} name
   * @returns {Program}
   */
  const hosted = (name) => {
    const scripts = [`${name}.js`, "worker-start.js"].map((path) => new URL(path, location.href).href);
    return { script: `importScripts(...${JSON.stringify(scripts)})`, wasm: load(`${name}_bg.wasm`) };
  };

  /** @type {Map<string, { url: string, module: Promise<WebAssembly.Module> }>} */
  const programs = new Map();

  /** @param {string} name */
  const compiled = (name) => {
    let program = programs.get(name);
    if (!program) {
      const { script, wasm } = (window.embeddedProgram ?? hosted)(name);
      const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      program = { url, module: wasm.then((bytes) => WebAssembly.compile(bytes)) };
      programs.set(name, program);
      program.module.catch(() => programs.delete(name));
    }
    return program;
  };

  /**
   * Each worker, and the last message that is on its way there.
   * @type {Map<number, { worker: Worker, sending: Promise<unknown> }>}
   */
  const running = new Map();

  /**
   * A file on disk cannot be read once it has changed, so it is copied when it is first used.
   * @type {WeakMap<Blob, Blob>}
   */
  const copies = new WeakMap();

  /** Reading more than this at once would stall the page. */
  const PIECE_BYTES = 8e6;

  /** @param {Blob} blob */
  const piecesOf = async (blob) => {
    const source = copies.get(blob) ?? blob;
    const pieces = [];
    const copied = [];
    for (let start = 0; start < source.size; start += PIECE_BYTES) {
      const piece = await source.slice(start, start + PIECE_BYTES).arrayBuffer();
      pieces.push(new Uint8Array(piece));
      if (source instanceof File) copied.push(new Blob([piece]));
    }
    if (source instanceof File) copies.set(blob, new Blob(copied));
    return pieces;
  };

  window.startWorker = (id, name, onReply, onDeath) => {
    const { url, module } = compiled(name);
    // A worker made from a blob is bound by the page's content security policy; one loaded by address is not.
    const worker = new Worker(url);
    worker.onmessage = ({ data }) => onReply(id, data.reply, data.files);
    worker.onerror = () => onDeath(id);
    const sending = module.then((compiled) => worker.postMessage(compiled)).catch(() => onDeath(id));
    running.set(id, { worker, sending });
  };

  // Bytes are sent, and not the file: in WebKit, a worker of a page on disk can read no blob.
  window.sendToWorker = (id, request, file) => {
    const own = running.get(id);
    if (!own) return;
    const reading = file && piecesOf(file).catch(() => undefined);
    own.sending = own.sending.then(async () => {
      const attachment = await reading;
      own.worker.postMessage({ request, attachment }, attachment?.map((piece) => piece.buffer) ?? []);
    });
    own.sending = own.sending.catch(() => own.worker.dispatchEvent(new Event("error")));
  };

  window.stopWorker = (id) => {
    running.get(id)?.worker.terminate();
    running.delete(id);
  };
}
