// Keys and bytes in IndexedDB. storage.go in package worker says what they are for.

const storeName = "records";

/** @type {Promise<IDBDatabase> | undefined} */
let connection;

/** @returns {Promise<IDBDatabase>} */
function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("mentalpoker", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(storeName);
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
}

/**
 * Runs a transaction, and resolves once it has reached the disk.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => { result: T }} work Its result is read at the end.
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  /** @type {() => Promise<T>} */
  const attempt = async () => {
    connection ??= connect();
    const transaction = (await connection).transaction(storeName, mode, { durability: "strict" });
    const request = work(transaction.objectStore(storeName));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  };
  try {
    return await attempt();
  } catch {
    // A browser closes the connection when it clears the site's data, and a phone may
    // while the tab is hidden. A transaction that failed has changed nothing.
    connection = undefined;
    return attempt();
  }
}

/** @param {string} prefix */
const startingWith = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/** @type {(key: string) => Promise<Uint8Array | undefined>} */
export const get = (key) => transact("readonly", (store) => store.get(key));

/** @type {(prefix: string) => Promise<Uint8Array[]>} */
export const list = (prefix) => transact("readonly", (store) => store.getAll(startingWith(prefix)));

/**
 * Makes a change, unless it has a guard whose value is not the owner. The check and
 * the change are one transaction, so no other tab can come between them.
 * @param {{ guard: string, owner: string, clear: string[], values: Record<string, Uint8Array | null> }} change
 * @returns {Promise<"stored" | "taken" | "cleared">}
 */
export function commit({ guard, owner, clear, values }) {
  return transact("readwrite", (store) => {
    /** @type {{ result: "stored" | "taken" | "cleared" }} */
    const outcome = { result: "cleared" };
    /** @type {IDBRequest<Uint8Array | undefined>} */
    const present = store.get(guard);
    present.onsuccess = () => {
      if (guard && new TextDecoder().decode(present.result) !== owner) {
        outcome.result = present.result ? "taken" : "cleared";
        return;
      }
      for (const prefix of clear) store.delete(startingWith(prefix));
      for (const [key, value] of Object.entries(values)) {
        if (value) store.put(value, key);
        else store.delete(key);
      }
      outcome.result = "stored";
    };
    return outcome;
  });
}
