// Gives the page its workers and its updates. The engine is compiled once, and every worker shares it.

{
  /** @param {string} path */
  const load = async (path) => {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response.arrayBuffer();
  };

  /** @returns {Engine} */
  const hostedEngine = () => {
    const scripts = ["worker.js", "worker-start.js"].map((path) => new URL(path, location.href).href);
    return { script: `importScripts(...${JSON.stringify(scripts)})`, wasm: load("worker_bg.wasm") };
  };

  /** @type {{ url: string, module: Promise<WebAssembly.Module> } | undefined} */
  let engine;

  window.startWorker = () => {
    if (!engine) {
      const { script, wasm } = window.embeddedEngine ?? hostedEngine();
      const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      engine = { url, module: wasm.then((bytes) => WebAssembly.compile(bytes)) };
    }
    // A worker made from a blob is bound by the page's content security policy; one loaded by address is not.
    const worker = new Worker(engine.url);
    engine.module.then(
      (module) => worker.postMessage(module),
      () => {
        engine = undefined;
        worker.dispatchEvent(new Event("error"));
      },
    );
    return worker;
  };

  /** @type {ServiceWorkerRegistration | undefined} */
  let registration;

  window.onUpdate = async (offer) => {
    // Only a finished site names a service worker.
    const script = document.documentElement.dataset.offline;
    if (!script || !navigator.serviceWorker) return;
    registration = await navigator.serviceWorker.register(script).catch(() => undefined);
    const check = () => registration?.waiting && navigator.serviceWorker.controller && offer();
    registration?.addEventListener("updatefound", () =>
      registration?.installing?.addEventListener("statechange", check),
    );
    registration?.installing?.addEventListener("statechange", check);
    check();
  };

  window.takeUpdate = () => {
    if (!registration?.waiting) return location.reload();
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    registration.waiting.postMessage("take over");
  };
}
