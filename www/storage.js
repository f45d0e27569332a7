// "Keep on this device". Nothing here writes, or even creates the database, until the user asks for it.

{
  const DATABASE = `customer-equity ${location.pathname.replace(/index\.html$/, "")}`;
  const channel = location.protocol === "file:" ? undefined : new BroadcastChannel(DATABASE);

  /** @typedef {{ id: string, name: string, savedAt: number, settings: Blob }} Entry */

  /**
   * This tab's slot. Its lock stops another tab from saving over it.
   * @type {{ slot: string, release: () => Promise<unknown> } | undefined}
   */
  let own;

  /** @type {Promise<unknown>} */
  let last = Promise.resolve();

  /**
   * Each use of the storage waits for the one before, so a delete never overtakes a save.
   * @template {unknown[]} A
   * @template T
   * @param {(...given: A) => Promise<T>} use
   * @returns {(...given: A) => Promise<T>}
   */
  const inTurn =
    (use) =>
    (...given) => {
      const outcome = last.then(() => use(...given));
      last = outcome.catch(() => undefined);
      return outcome;
    };

  /**
   * @template T
   * @param {IDBRequest<T>} request
   * @returns {Promise<T>}
   */
  const outcome = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  const exists = async () => window.canKeep() && (await indexedDB.databases()).some(({ name }) => name === DATABASE);

  /**
   * @template T
   * @param {(entries: IDBObjectStore, projects: IDBObjectStore) => T} use
   */
  const transact = async (use) => {
    const opening = indexedDB.open(DATABASE, 1);
    opening.onupgradeneeded = () => ["entries", "projects"].forEach((name) => opening.result.createObjectStore(name));
    const database = await outcome(opening);
    try {
      const transaction = database.transaction(["entries", "projects"], "readwrite");
      const result = use(transaction.objectStore("entries"), transaction.objectStore("projects"));
      // A full disk shows only when the transaction ends.
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return await result;
    } finally {
      database.close();
    }
  };

  const letGo = async () => {
    await own?.release();
    own = undefined;
    sessionStorage.removeItem(DATABASE);
  };

  /**
   * Makes `slot` the one that this tab reopens, and says whether it may save there: not if another tab has it.
   * @param {string} slot
   * @returns {Promise<boolean>}
   */
  const claim = async (slot) => {
    if (own?.slot === slot) return true;
    await letGo();
    sessionStorage.setItem(DATABASE, slot);
    return new Promise((resolve) => {
      /** @type {Promise<unknown>} */
      const released = navigator.locks.request(`${DATABASE} ${slot}`, { ifAvailable: true }, (lock) => {
        resolve(lock !== null);
        return lock && new Promise((end) => (own = { slot, release: () => (end(undefined), released) }));
      });
    });
  };

  // From disk, every other local page could read what was stored.
  window.canKeep = () => location.protocol !== "file:" && isSecureContext;

  window.tabId = () => (window.canKeep() ? crypto.randomUUID() : "");

  window.claimSlot = inTurn(claim);

  window.storeWork = inTurn(async (slot, name, settings, project) => {
    // Otherwise the browser may clear it when space runs short, or in Safari after a week.
    if (project) navigator.storage?.persist?.();
    await claim(slot);
    await transact((entries, projects) => {
      if (project) projects.put(project, slot);
      entries.put({ id: slot, name, savedAt: Date.now(), settings }, slot);
      // Work without its data could never be opened.
      const count = projects.count(slot);
      count.onsuccess = () => count.result || projects.transaction.abort();
    });
  });

  window.releaseSlot = inTurn(letGo);

  window.deleteSlot = inTurn(async (slot) => {
    await letGo();
    if (!(await exists())) return;
    await transact((...stores) => stores.forEach((store) => store.delete(slot)));
    channel?.postMessage({ slot });
  });

  window.listKept = inTurn(async () => {
    /** @type {Entry[]} */
    const entries = (await exists()) ? await transact((store) => outcome(store.getAll())) : [];
    entries.sort((a, b) => b.savedAt - a.savedAt);
    return entries.map(({ id, name, savedAt }) => ({ id, name, savedAt: new Date(savedAt).toLocaleString() }));
  });

  window.loadKept = inTurn(async (chosen) => {
    const slot = window.canKeep() && (chosen ?? sessionStorage.getItem(DATABASE));
    if (!slot || !(await exists())) return undefined;
    /** @type {[Entry | undefined, Blob | undefined]} */
    const [entry, project] = await transact((entries, projects) =>
      Promise.all([outcome(entries.get(slot)), outcome(projects.get(slot))]),
    );
    if (!entry || !project) return undefined;
    // In memory, the data outlives "Forget everything".
    const [data, work] = await Promise.all([project.arrayBuffer(), entry.settings.arrayBuffer()]);
    return { slot, project: new Blob([data]), work: new Uint8Array(work) };
  });

  window.forgetKept = inTurn(async () => {
    await letGo();
    channel?.postMessage({});
    await outcome(indexedDB.deleteDatabase(DATABASE));
  });

  window.onRemoved = (notify) => channel?.addEventListener("message", ({ data }) => notify(data.slot));
}
