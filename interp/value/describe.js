// Runs in a page or in Node. described.go reads what it gives.

/**
 * Describes a value with all that JSON lacks, as a flat list of JSON's scalars.
 * A page's value is taken as Playwright's `evaluate` hands it to a test. One of Node is the test's own, and loses nothing in silence.
 * @param {unknown} whole @param {boolean} inNode
 */
// eslint-disable-next-line no-unused-vars
function describeValue(whole, inNode) {
  /** @type {(string | number | boolean | null)[]} */
  const out = [];
  // An object that is reached in many ways is described as often.
  const mostTokens = 8_000_000;
  /** @type {unknown[]} */
  const open = [];
  const quoted = (/** @type {unknown} */ text) => JSON.stringify(String(text));
  const tagOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value).slice(8, -1);

  /**
   * @param {string} source With items, it is the function that is called with their list.
   * @param {any} value @param {unknown} plain @param {object} fields @param {unknown[] | null} [items]
   */
  function instance(source, value, plain, fields, items = null) {
    out.push('instance', source, String(value));
    add(plain);
    add(fields);
    add(items);
  }

  /** @param {any} value @param {string[]} keys @param {string[]} unreadable */
  function object(value, keys, unreadable) {
    out.push('object', keys.length, unreadable.length);
    for (let i = 0; i < unreadable.length; i++) out.push(unreadable[i]);
    for (let i = 0; i < keys.length; i++) {
      out.push(keys[i]);
      add(value[keys[i]]);
    }
  }

  /** @param {any} value @param {string[]} names */
  const pick = (value, names) => Object.fromEntries(names.map((name) => [name, value[name]]));

  /** Reports whether the value is of one of the classes that Playwright keeps. @param {any} value */
  function addBuiltIn(value) {
    const tag = tagOf(value);
    if (tag === 'RegExp') {
      out.push('regex', value.source, value.flags);
    } else if (tag === 'Date') {
      instance(`new Date(${value.toJSON() ? quoted(value.toJSON()) : NaN})`, value, value.toJSON(), { '[[value]]': value.getTime() });
    } else if (tag === 'URL') {
      const parts = ['href', 'origin', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];
      instance(`new URL(${quoted(value)})`, value, value.href, pick(value, parts));
    } else if (tag === 'Error' || value instanceof Error) {
      const shown = { ...(inNode && value), ...pick(value, ['name', 'message']) };
      const hidden = `{ name: { value: ${quoted(value.name)} }, stack: { value: ${quoted(value.stack)} } }`;
      instance(`Object.defineProperties(new Error(${quoted(value.message)}), ${hidden})`, value, shown, { ...shown, stack: value.stack });
    } else if (ArrayBuffer.isView(value) && tag !== 'DataView') {
      const items = Array.from(/** @type {any} */ (value));
      const fields = pick(value, ['length', 'byteLength']);
      if ('toJSON' in value) instance('Buffer.from', value, { type: 'Buffer', data: items }, fields, items);
      else instance(`new ${tag}`, value, { ...items }, fields, items);
    } else {
      return false;
    }
    return true;
  }

  /** @param {any} value */
  function addOfPage(value) {
    const { Window, Document, Node } = /** @type {any} */ (globalThis);
    const kind = Object.entries({ Window, Document, Node }).find(([, base]) => typeof base === 'function' && value instanceof base);
    const keys = kind ? [] : Object.keys(value);
    if (kind) add(`ref: <${kind[0]}>`);
    else if (keys.length === 0 && typeof attempt(() => value.toJSON) === 'function') add(attempt(() => [value.toJSON()], [{}])[0]);
    else object(Object.fromEntries(keys.map((key) => [key, fieldOfPage(value, key)])), keys, []);
  }

  /** @param {any} owner @param {string} key */
  function fieldOfPage(owner, key) {
    const field = attempt(() => owner[key]);
    return key === 'toJSON' && typeof field === 'function' ? {} : field;
  }

  /** A page's getter may throw. @param {() => any} read @param {any} [otherwise] */
  function attempt(read, otherwise) {
    try {
      return read();
    } catch {
      return otherwise;
    }
  }

  /** @param {any} value */
  function addOfNode(value) {
    const tag = tagOf(value);
    if (tag === 'Promise') throw new TypeError('the value holds a promise; await it');
    if (tag === 'Set' || tag === 'Map') {
      const plain = tag === 'Set' ? [...value] : Object.fromEntries(value);
      return instance(`new ${tag}`, value, plain, { size: value.size }, [...value]);
    }
    const shown = typeof value.toJSON === 'function' ? value.toJSON() : value;
    if (shown !== value && (tagOf(shown) !== 'Object')) return add(shown);
    const keys = Object.keys(shown).filter((key) => typeof shown[key] !== 'function');
    // What its class adds stays in Node, and must not be taken for a missing field.
    const unreadable = [];
    for (let owner = value; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
      unreadable.push(...Object.getOwnPropertyNames(owner).filter((name) => !keys.includes(name)));
    }
    return object(shown, keys, unreadable);
  }

  /** @param {any} value */
  function add(value) {
    const type = typeof value;
    if (type === 'number' && (value - value !== 0 || 1 / value === -Infinity)) {
      out.push('number', value === 0 ? '-0' : String(value));
    } else if (value === null || type === 'string' || type === 'number' || type === 'boolean') {
      out.push('scalar', value);
    } else if (type === 'bigint') {
      instance(`${value}n`, value, Number.isSafeInteger(Number(value)) ? Number(value) : String(value), {});
    } else if (type === 'function' && inNode) {
      instance('(() => { throw new Error("seq cannot hold a function"); })', value, null, {});
    } else if (type !== 'object') {
      out.push('undefined');
    } else if (open.includes(value)) {
      instance('undefined', '[object Object]', '[Circular]', {});
    } else if (out.length > mostTokens) {
      throw new RangeError('it is too large');
    } else {
      open.push(value);
      if (Array.isArray(value)) {
        out.push('list', value.length);
        for (let i = 0; i < value.length; i++) add(value[i]);
      } else if (!addBuiltIn(value)) {
        (inNode ? addOfNode : addOfPage)(value);
      }
      open.pop();
    }
  }

  add(whole);
  return out;
}
