// Starts a worker's program with the compiled module that the page sends first, and hands it each request after that.

/** @typedef {{ request: Uint8Array, attachment?: Uint8Array[] }} Envelope */

/** @param {MessageEvent<WebAssembly.Module | Envelope>} event */
onmessage = ({ data }) => {
  if ("request" in data) wasm_bindgen.handle(data.request, data.attachment);
  else wasm_bindgen.initSync({ module: data });
};

self.postReply = (reply, files) => postMessage({ reply, files: files.map((bytes) => new Blob([bytes])) });
