// Web storage and IndexedDB of this document's origin. Nothing here creates a database by looking for it.

import { bytesAsText, namedError } from '../core/index.js';

/** @typedef {'localStorage' | 'sessionStorage'} AreaName */

/** @param {string} what */
function noStorage(what) {
  return namedError('BadArgs', `${location.href} has no ${what}; open a page of the site first`);
}

/** @param {AreaName} name */
function areaNamed(name) {
  try {
    return window[name];
  } catch {
    throw noStorage(name);
  }
}

/** Gives pairs, since an object would not keep a key such as __proto__. @param {AreaName} name @param {string | null} only */
export function readArea(name, only) {
  const area = areaNamed(name);
  const keys = only === null ? Array.from({ length: area.length }, (_, i) => area.key(i) ?? '').sort() : [only];
  return keys.map((key) => [key, area.getItem(key)]).filter(([, value]) => value !== null);
}

/** @param {AreaName} name @param {string} key @param {string | null} value */
export function writeArea(name, key, value) {
  if (value === null) areaNamed(name).removeItem(key);
  else areaNamed(name).setItem(key, value);
}

/** @param {AreaName} name */
export function clearArea(name) {
  areaNamed(name).clear();
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransaction} transaction */
function committed(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

export async function listDatabases() {
  const databases = await indexedDB.databases().catch(() => Promise.reject(noStorage('IndexedDB')));
  return databases.map(({ name = '', version = 0 }) => ({ name, version }));
}

/** @param {string} what @param {string} name @param {string[]} names */
function noSuch(what, name, names) {
  return namedError('NotFound', `there is no ${what} "${name}"; ${names.length > 0 ? `there are: ${names.join(', ')}` : 'there are none'}`);
}

/** @template T @param {string} name @param {(db: IDBDatabase) => Promise<T>} use */
async function inDatabase(name, use) {
  const names = (await listDatabases()).map((db) => db.name);
  if (!names.includes(name)) throw noSuch('IndexedDB database', name, names);
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const db = await outcome(opening);
  try {
    return await use(db);
  } finally {
    db.close();
  }
}

/**
 * @template T
 * @param {string} name
 * @param {string} store
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 */
function inStore(name, store, mode, ask) {
  return inDatabase(name, async (db) => {
    if (!db.objectStoreNames.contains(store)) throw noSuch(`store of "${name}" named`, store, [...db.objectStoreNames]);
    try {
      const transaction = db.transaction(store, mode);
      const request = ask(transaction.objectStore(store));
      await committed(transaction);
      return request.result;
    } catch (error) {
      throw namedError('BadArgs', `the store "${store}" refuses: ${String(error).replace(/Failed to execute '\w+' on '\w+': /, '')}`);
    }
  });
}

/** @param {string} name */
export function listStores(name) {
  return inDatabase(name, (db) =>
    Promise.all(
      [...db.objectStoreNames].map(async (storeName) => {
        const store = db.transaction(storeName).objectStore(storeName);
        return { name: storeName, keyPath: store.keyPath, autoIncrement: store.autoIncrement, count: await outcome(store.count()) };
      }),
    ),
  );
}

/** What JSON has no form for is given by its kind, or by what it holds. @param {unknown} record */
function asPlain(record) {
  const text = JSON.stringify(record, (_, value) => {
    if (typeof value === 'bigint') return String(value);
    if (kindOf(value) === 'Map') return Object.fromEntries(itemsOf(value));
    if (kindOf(value) === 'Set') return itemsOf(value);
    const opaque = ArrayBuffer.isView(value) || ['Blob', 'File', 'ArrayBuffer', 'CryptoKey'].includes(kindOf(value));
    return opaque ? `[${kindOf(value)}]` : value;
  });
  return JSON.parse(text ?? 'null');
}

/** @param {string} db @param {string} store @param {IDBValidKey | null} key @param {number} limit */
export async function getRecords(db, store, key, limit) {
  return (await inStore(db, store, 'readonly', (opened) => opened.getAll(key, limit))).map(asPlain);
}

/** @param {string} db @param {string} store @param {string} json @param {IDBValidKey | null} key */
export async function putRecord(db, store, json, key) {
  await inStore(db, store, 'readwrite', (opened) => opened.put(JSON.parse(json), key ?? undefined));
}

/** @param {string} db @param {string} store @param {IDBValidKey} key */
export async function deleteRecord(db, store, key) {
  await inStore(db, store, 'readwrite', (opened) => opened.delete(key));
}

/** Lists a Set's items or a Map's entries. Firefox lets an isolated world use neither's iterator. @param {any} collection */
function itemsOf(collection) {
  /** @type {any[]} */
  const items = [];
  const isMap = kindOf(collection) === 'Map';
  collection.forEach((/** @type {unknown} */ item, /** @type {unknown} */ key) => items.push(isMap ? [key, item] : item));
  return items;
}

/** @param {unknown} value */
function kindOf(value) {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/**
 * Writes what IndexedDB can hold as JSON: a string, a boolean or null as itself, all else as [kind, …].
 * @param {any} value @param {unknown[]} around @returns {Promise<unknown>}
 */
async function pack(value, around = []) {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (around.includes(value)) throw new Error('a record contains itself');
  const kind = kindOf(value);
  const all = (/** @type {Iterable<unknown>} */ items) => Promise.all(Array.from(items, (item) => pack(item, [...around, value])));
  if (ArrayBuffer.isView(value)) return [kind, await bytesAsText(/** @type {BlobPart} */ (value))];
  switch (kind) {
    case 'Undefined':
    case 'Number':
    case 'BigInt':
      return [kind, String(value)];
    case 'Date':
      return [kind, String(value.getTime())];
    case 'RegExp':
      return [kind, value.source, value.flags];
    case 'ArrayBuffer':
      return [kind, await bytesAsText(value)];
    case 'Blob':
    case 'File':
      return [kind, await bytesAsText(value), { type: value.type, lastModified: value.lastModified }, value.name];
    case 'Array':
      return [kind, await all(value)];
    case 'Set':
    case 'Map':
      return [kind, await all(itemsOf(value))];
    case 'Object':
      return [kind, await all(Object.entries(value))];
  }
  throw new Error(`a record holds a ${kind}`);
}

/** @param {any} packed @returns {any} */
function unpack(packed) {
  if (!Array.isArray(packed)) return packed;
  const [kind, data, more, name] = packed;
  const bytes = () => Uint8Array.from(data, (/** @type {string} */ char) => char.charCodeAt(0)).buffer;
  /** @type {Record<string, () => unknown>} */
  const makers = {
    Undefined: () => undefined,
    Number: () => Number(data),
    BigInt: () => BigInt(data),
    Date: () => new Date(Number(data)),
    RegExp: () => new RegExp(data, more),
    ArrayBuffer: bytes,
    Blob: () => new Blob([bytes()], more),
    File: () => new File([bytes()], name, more),
    Array: () => data.map(unpack),
    Set: () => new Set(data.map(unpack)),
    Map: () => new Map(data.map(unpack)),
    Object: () => Object.fromEntries(data.map(unpack)),
  };
  return makers[kind] ? makers[kind]() : new (Reflect.get(globalThis, kind))(bytes());
}

/** @param {IDBDatabase} db @param {string} name */
async function dumpStore(db, name) {
  const store = db.transaction(name).objectStore(name);
  const indexes = [...store.indexNames]
    .map((index) => store.index(index))
    .map((i) => ({ name: i.name, keyPath: i.keyPath, unique: i.unique, multiEntry: i.multiEntry }));
  const records = await Promise.all([outcome(store.getAllKeys()), outcome(store.getAll())]);
  const packed = await pack(records).catch((error) => {
    const why = `${error.message}; a browser with a \`profile\` keeps it`;
    throw namedError('BadArgs', `the IndexedDB store "${db.name}/${name}" of ${origin} cannot be copied, since ${why}`);
  });
  return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, packed };
}

/** Gives null if the origin stores nothing. */
export async function dumpOrigin() {
  const local = readArea('localStorage', null);
  const databases = [];
  for (const { name, version } of await listDatabases()) {
    const stores = await inDatabase(name, (db) => Promise.all([...db.objectStoreNames].map((store) => dumpStore(db, store))));
    databases.push({ name, version, stores });
  }
  // As one text, so that nothing on the way mends a lone surrogate.
  return local.length + databases.length > 0 ? JSON.stringify({ local, databases }) : null;
}

/** @param {string} dump */
export async function restoreOrigin(dump) {
  /** @type {{local: [string, string][], databases: {name: string, version: number, stores: Awaited<ReturnType<typeof dumpStore>>[]}[]}} */
  const { local, databases } = JSON.parse(dump);
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const { name, version, stores } of databases) {
    await outcome(indexedDB.deleteDatabase(name));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const saved of stores) {
        const store = opening.result.createObjectStore(saved.name, saved);
        for (const index of saved.indexes) store.createIndex(index.name, index.keyPath, index);
        /** @type {[IDBValidKey[], unknown[]]} */
        const [keys, records] = unpack(saved.packed);
        records.forEach((record, i) => store.put(record, saved.keyPath === null ? keys[i] : undefined));
      }
    };
    (await outcome(opening)).close();
  }
}
