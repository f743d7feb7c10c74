'use strict';

const path = require('node:path');
const vscode = require('vscode');

/**
 * @typedef {{id: string, title: string, line?: number, endLine?: number, tags?: string[], cases?: ListedTest[]}} ListedTest
 * @typedef {{id: string, path: string, root: string, sequences: ListedTest[] | null}} ListedFile
 */

const END_OF_LINE = 10_000;

/** @param {string} root @param {string} id */
const keyOf = (root, id) => JSON.stringify([root, id]);

/** @param {vscode.TestItemCollection} items */
const listOf = (items) => [...items].map(([, item]) => item);

/** @param {vscode.TestItem} item @returns {vscode.TestItem[]} */
const withDescendants = (item) => [item, ...listOf(item.children).flatMap(withDescendants)];

/** @param {vscode.TestItem[]} items */
const leavesOf = (items) => items.flatMap(withDescendants).filter((item) => item.children.size === 0);

/** The folders, files, sequences and cases of the Testing view, as the language server lists them. */
class Tree {
  /** @type {Map<string, vscode.TestItem>} */
  #items = new Map();
  /** @type {WeakMap<vscode.TestItem, {root: string, id: string}>} */
  #listed = new WeakMap();
  /** @type {Map<string, ListedFile>} */
  #files = new Map();

  /** @param {vscode.TestController} controller */
  constructor(controller) {
    this.controller = controller;
  }

  /** @param {string} root @param {string} id */
  find(root, id) {
    return this.#items.get(keyOf(root, id));
  }

  /** The workspace that a file of the suite belongs to. @param {vscode.Uri} uri */
  rootOf(uri) {
    return this.#files.get(uri.fsPath)?.root;
  }

  /** @param {string} root */
  fileIDsOf(root) {
    return [...this.#files.values()].filter((file) => file.root === root).map((file) => file.id);
  }

  /** @param {ListedFile[]} files the whole suite */
  replace(files) {
    this.#files.clear();
    files.forEach((file) => this.update(file));
    const current = new Set([...this.#files.values()].map((file) => this.find(file.root, file.id)));
    /** @param {vscode.TestItemCollection} items */
    const prune = (items) => {
      for (const item of listOf(items)) {
        if (!this.#listed.has(item)) prune(item.children);
        if (this.#listed.has(item) ? !current.has(item) : item.children.size === 0) this.#remove(items, item);
      }
    };
    prune(this.controller.items);
  }

  /** @param {ListedFile} file */
  update(file) {
    const uri = vscode.Uri.file(file.path);
    this.#files.set(uri.fsPath, file);
    const item = this.#put(this.#folderOf(uri), keyOf(file.root, file.id), path.basename(file.path), uri);
    this.#listed.set(item, { root: file.root, id: file.id });
    this.#fill(item, file.root, file.sequences ?? []);
  }

  /**
   * What a request asks for, by workspace. No IDs stand for all of one.
   * @param {vscode.TestRunRequest} request
   * @returns {{root: string, ids: string[], leaves: vscode.TestItem[]}[]}
   */
  select(request) {
    const excluded = new Set(request.exclude);
    /** @param {vscode.TestItem} item @returns {vscode.TestItem[]} */
    const choose = (item) => {
      if (excluded.has(item)) return [];
      const isWhole = this.#listed.has(item) && !withDescendants(item).some((inner) => excluded.has(inner));
      return isWhole ? [item] : listOf(item.children).flatMap(choose);
    };
    const chosen = (request.include ?? listOf(this.controller.items)).flatMap(choose);
    const roots = new Set(chosen.flatMap((item) => this.#listed.get(item)?.root ?? []));
    return [...roots].map((root) => {
      const items = chosen.filter((item) => this.#listed.get(item)?.root === root);
      const ids = items.flatMap((item) => this.#listed.get(item)?.id ?? []);
      const below = [...this.#files.values()].filter((file) => file.path.startsWith(root + path.sep));
      const isAll = below.every((file) => file.root === root && ids.includes(file.id));
      return { root, ids: isAll ? [] : ids, leaves: leavesOf(items) };
    });
  }

  /** @param {vscode.TestItem} parent @param {string} root @param {ListedTest[]} tests */
  #fill(parent, root, tests) {
    const current = tests.map((test, order) => {
      const item = this.#put(parent.children, keyOf(root, test.id), test.title, parent.uri);
      item.range = test.line ? new vscode.Range(test.line - 1, 0, (test.endLine || test.line) - 1, END_OF_LINE) : undefined;
      item.sortText = String(order).padStart(6, '0');
      item.tags = test.tags?.map((tag) => new vscode.TestTag(tag)) ?? parent.tags;
      this.#listed.set(item, { root, id: test.id });
      this.#fill(item, root, test.cases ?? []);
      return item;
    });
    for (const item of listOf(parent.children)) {
      if (!current.includes(item)) this.#remove(parent.children, item);
    }
  }

  /** The children of the item for a file's folder. @param {vscode.Uri} file */
  #folderOf(file) {
    const names = vscode.workspace.asRelativePath(file).split('/').slice(0, -1);
    let items = this.controller.items;
    for (const [depth, name] of names.entries()) {
      items = this.#put(items, names.slice(0, depth + 1).join('/') + '/', name).children;
    }
    return items;
  }

  /**
   * An item that exists is kept, since a run under way may be reporting on it.
   * @param {vscode.TestItemCollection} items @param {string} key @param {string} label @param {vscode.Uri} [uri]
   */
  #put(items, key, label, uri) {
    const item = items.get(key) ?? this.controller.createTestItem(key, label, uri);
    item.label = label;
    if (!items.get(key)) items.add(item);
    this.#items.set(key, item);
    return item;
  }

  /** @param {vscode.TestItemCollection} items @param {vscode.TestItem} item */
  #remove(items, item) {
    withDescendants(item).forEach((inner) => this.#items.delete(inner.id));
    items.delete(item.id);
  }
}

module.exports = { Tree, leavesOf };
