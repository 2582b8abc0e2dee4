// The desk's files, in the browser's storage, which every tab shares.
// Each save has the next number, so a tab can ask what has been saved since it last looked.

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

const storage = {
  database: null, // stays null where the browser refuses
  known: 0, // the number of the last save that this tab has
  hasUnkeptWork: false,
  hasAskedToPersist: false,

  async open() {
    try {
      const request = indexedDB.open("tcs", 1);
      request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath: "name" }).createIndex("save", "save");
      // Some browsers refuse by never answering.
      this.database = await Promise.race([finished(request), new Promise((_, reject) => setTimeout(reject, 10_000))]);
      this.database.onclose = () => this.giveUp();
      this.database.onversionchange = () => this.giveUp();
      await finished(this.database.transaction("files", "readwrite").objectStore("files").put({ name: "" }).transaction);
    } catch {
      this.giveUp();
    }
  },

  giveUp() {
    this.database?.close();
    this.database = null;
    document.getElementById("not-kept").hidden = false;
  },

  // Ask the browser never to clear the storage by itself. Some put that to the user, so it waits until there is work.
  askToPersist() {
    if (this.hasAskedToPersist) return;
    this.hasAskedToPersist = true;
    navigator.storage?.persist?.().catch(() => {});
  },

  // What other tabs have saved, as [name, data, when]. A deleted file has no data.
  async news() {
    try {
      const files = this.database?.transaction("files").objectStore("files");
      const found = files ? await finished(files.index("save").getAll(IDBKeyRange.lowerBound(this.known, true))) : [];
      this.known = found.at(-1)?.save ?? this.known;
      if (this.known) this.askToPersist();
      return found.map(({ name, data, when }) => [name, data, when]);
    } catch {
      this.giveUp();
      return [];
    }
  },

  // Save all of these changes. If another tab has saved since `news`, save none and give false.
  async save(changes) {
    if (!changes.length) return true;
    try {
      const transaction = this.database.transaction("files", "readwrite");
      const files = transaction.objectStore("files");
      if (await finished(files.index("save").count(IDBKeyRange.lowerBound(this.known, true)))) return false;
      changes.forEach(([name, data, when]) => files.put({ name, data, when, save: this.known + 1 }));
      await finished(transaction);
      this.known++;
      this.askToPersist();
    } catch {
      this.giveUp();
      this.hasUnkeptWork = true;
    }
    return true;
  },
};

// localStorage or sessionStorage, or else a stand-in that lasts as long as the tab.
function smallStorage(name) {
  try {
    window[name].setItem("tcs", "");
    window[name].removeItem("tcs");
    return window[name];
  } catch {
    return Object.create({
      getItem(key) { return this[key] ?? null; },
      setItem(key, text) { this[key] = text; },
      removeItem(key) { delete this[key]; },
    });
  }
}

addEventListener("beforeunload", (event) => storage.hasUnkeptWork && event.preventDefault());
