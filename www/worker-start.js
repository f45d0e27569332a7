// Starts the engine in a worker once the page sends its compiled module. Requests that arrive first wait their turn.

/** @typedef {{ request: Uint8Array, files: File[] }} Envelope */

/** @type {Envelope[]} */
const waiting = [];
let started = false;

/** @param {MessageEvent<WebAssembly.Module | Envelope>} event */
onmessage = ({ data }) => {
  if ("request" in data) {
    waiting.push(data);
  } else {
    wasm_bindgen.initSync({ module: data });
    started = true;
  }
  for (const { request, files } of started ? waiting.splice(0) : []) wasm_bindgen.handle(request, files);
};
