/** The glue that wasm-bindgen writes for `src/bin/worker.rs`. */
declare const wasm_bindgen: {
  initSync(source: { module: WebAssembly.Module }): unknown;
  handle(request: Uint8Array, files: File[]): void;
};

declare const SITE: { version: string; files: string[] };
