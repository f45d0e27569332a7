// Offers a new version of the site, once the service worker has it.

{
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
