// Runs a parser plugin, which is a module of the user's own, in the page's world.

/**
 * @param {(module: {exports: any}, exports: any) => void} define the plugin, as CommonJS
 * @param {string} fileName its name, unless it declares one
 * @param {string} wanted the name of the plugin to run; any other is only described
 * @param {number} waitMs
 */
async function useParser(define, fileName, wanted, waitMs) {
  const module = { exports: /** @type {any} */ ({}) };
  define(module, module.exports);
  const plugin = module.exports.default ?? module.exports;
  const about = {
    name: plugin.name || fileName,
    description: plugin.description ?? '',
    matches: plugin.match?.test(location.href) ?? true,
  };
  if (about.name !== wanted) return { about };
  if (typeof plugin.extract !== 'function') throw new Error(`the parser ${wanted} exports no extract() function`);
  const deadline = performance.now() + waitMs;
  while (waitMs > 0 && plugin.waitFor && !(await plugin.waitFor())) {
    if (performance.now() > deadline) return { about, timedOut: true };
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return { about, ran: true, value: (await plugin.extract()) ?? null };
}
