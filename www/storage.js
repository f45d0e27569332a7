// "Keep on this device". Nothing here writes, or even creates the database, until the user asks for it.

{
  const DATABASE = `customer-equity ${location.pathname.replace(/index\.html$/, "")}`;
  const channel = location.protocol === "file:" ? undefined : new BroadcastChannel(DATABASE);

  /** @typedef {{ id: string, name: string, savedAt: number, settings: Blob }} Entry */

  /**
   * This tab's analysis. Its lock stops another tab from saving over it.
   * @type {{ id: string, release: () => void } | undefined}
   */
  let own;
  /**
   * Data that this tab opened while another held it, to be stored under this tab's own id.
   * @type {Blob | undefined}
   */
  let borrowed;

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

  const letGo = () => {
    own?.release();
    own = borrowed = undefined;
    sessionStorage.removeItem(DATABASE);
  };

  /**
   * Makes `id` this tab's, unless another tab has it.
   * @param {string} id
   * @returns {Promise<boolean>}
   */
  const claim = (id) =>
    new Promise((resolve) => {
      navigator.locks.request(`${DATABASE} ${id}`, { ifAvailable: true }, (lock) => {
        resolve(lock !== null);
        if (!lock) return undefined;
        sessionStorage.setItem(DATABASE, id);
        return new Promise((release) => (own = { id, release: () => release(undefined) }));
      });
    });

  // From disk, every other local page could read what was stored.
  window.canKeep = () => location.protocol !== "file:" && isSecureContext;

  window.keepWork = async (name, project, settings) => {
    const data = project ?? borrowed;
    const entry = { name, savedAt: Date.now(), settings };
    if (!own) await claim(crypto.randomUUID());
    const id = own?.id ?? "";
    await transact((entries, projects) => {
      if (data) projects.put(data, id);
      entries.put({ id, ...entry }, id);
    });
    borrowed = undefined;
  };

  window.listKept = async () => {
    /** @type {Entry[]} */
    const entries = (await exists()) ? await transact((store) => outcome(store.getAll())) : [];
    entries.sort((a, b) => b.savedAt - a.savedAt);
    return entries.map(({ id, name, savedAt }) => ({ id, name, savedAt: new Date(savedAt).toLocaleString() }));
  };

  window.loadKept = async (chosen) => {
    const id = window.canKeep() && (chosen ?? sessionStorage.getItem(DATABASE));
    if (!id || !(await exists())) return [];
    /** @type {[Entry | undefined, Blob | undefined]} */
    const [entry, project] = await transact((entries, projects) =>
      Promise.all([outcome(entries.get(id)), outcome(projects.get(id))]),
    );
    if (!entry || !project) return [];
    // In memory, the files outlive "Forget everything".
    const [data, settings] = await Promise.all([project.arrayBuffer(), entry.settings.arrayBuffer()]);
    if (own?.id !== id) {
      letGo();
      if (!(await claim(id))) borrowed = new Blob([data]);
    }
    return [new File([data], "kept.celab"), new File([settings], "settings.json")];
  };

  window.stopKeeping = async (deletes) => {
    const id = own?.id;
    letGo();
    if (id && deletes) await transact((...stores) => stores.forEach((store) => store.delete(id)));
  };

  window.forgetKept = async () => {
    letGo();
    channel?.postMessage("forgotten");
    await outcome(indexedDB.deleteDatabase(DATABASE));
  };

  window.onForgotten = (notify) =>
    channel?.addEventListener("message", () => {
      letGo();
      notify();
    });
}
