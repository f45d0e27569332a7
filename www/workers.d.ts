/** The glue that wasm-bindgen writes for each program in `src/bin/workers`. */
declare const wasm_bindgen: {
  initSync(source: { module: WebAssembly.Module }): unknown;
  handle(request: Uint8Array, attachment?: Uint8Array[]): void;
};

interface WorkerGlobalScope {
  postReply(reply: Uint8Array, files: Uint8Array<ArrayBuffer>[]): void;
}

declare const SITE: { version: string; files: string[] };
