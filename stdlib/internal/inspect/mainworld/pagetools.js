// The tools that a page declares. This runs in the page's own world, where their functions live.

/** @typedef {{name: string, description?: string, inputSchema?: unknown, execute: (args: object) => unknown}} PageTool */

/**
 * Lists the tools, or calls one.
 * @param {string | null} name
 * @param {object} args
 */
async function usePageTools(name, args) {
  /** @param {unknown} value */
  const parsed = (value) => {
    try {
      return typeof value === 'string' && /^[[{]/.test(value) ? JSON.parse(value) : value;
    } catch {
      return value;
    }
  };

  // WebMCP is a draft, which browsers offer behind a flag; libraries stand in for it.
  const context = /** @type {any} */ (document).modelContext ?? /** @type {any} */ (navigator).modelContext;
  /** @type {PageTool[]} */
  const registered = (await context?.getTools?.()) ?? [];
  /** @type {PageTool[]} */
  const tools = registered.map((tool) => ({ ...tool, execute: async (input) => parsed(await context.executeTool(tool, input)) }));

  // A page may also answer the discovery event of Chrome's developer tools, in any browser.
  /** @type {Promise<{tools?: PageTool[]}>[]} */
  const groups = [];
  dispatchEvent(Object.assign(new Event('devtoolstooldiscovery'), { respondWith: groups.push.bind(groups) }));
  for (const group of await Promise.all(groups)) tools.push(...(group?.tools ?? []));

  const declared = tools.map((tool) => ({
    name: String(tool.name),
    description: String(tool.description ?? ''),
    inputSchema: parsed(tool.inputSchema) ?? {},
  }));
  const chosen = tools.find((tool) => tool.name === name);
  if (!chosen) return { tools: declared, hasWebMCP: context !== undefined, called: false };
  const result = await chosen.execute(args);
  try {
    return { called: true, result: JSON.parse(JSON.stringify(result) ?? 'null') };
  } catch {
    return { called: true, result: '(the result cannot be written as JSON)' };
  }
}
