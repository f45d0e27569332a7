// Keeps the site's own files, so that it works offline. It never sees the user's data.
// scripts/finish-site.mjs puts SITE, the version and the list of files, in front of this.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Other sites on the same host share the cache storage.
const family = `customer-equity ${scope.registration.scope} `;
const current = family + SITE.version;

scope.addEventListener("install", (event) => {
  const requests = SITE.files.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(current).then((cache) => cache.addAll(requests)));
});

scope.addEventListener("activate", (event) => {
  const tidy = async () => {
    const outdated = (await caches.keys()).filter((name) => name.startsWith(family) && name !== current);
    await Promise.all(outdated.map((name) => caches.delete(name)));
    await scope.clients.claim();
  };
  event.waitUntil(tidy());
});

scope.addEventListener("message", () => scope.skipWaiting());

scope.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  const address = url.pathname.endsWith("/") ? new URL("index.html", url) : url;
  const kept = caches.match(address, { cacheName: current, ignoreSearch: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});
