// The official TypeScript client, connected to `seq mcp` in a workspace of its own.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';

export const require = createRequire(new URL('../../../../.ci/package.json', import.meta.url));
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');

export const { SITE, SHOP } = process.env;

export async function connect(files = {}, args = [], env = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'seq-mcp-')));
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  };
  for (const [name, text] of Object.entries({ 'seq.toml': `baseUrl = "${SITE}"\n`, ...files })) write(name, text);
  const client = new Client({ name: 'test-client', version: '1' });
  await client.connect(new StdioClientTransport({
    command: 'seq', args: ['mcp', folder, ...args], env: { ...process.env, HOME: path.join(folder, '.home'), ...env },
  }));

  async function call(name, input = {}) {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 180_000 });
    return { ...result.structuredContent, said: result.content[0].text, failed: result.isError === true, result };
  }
  async function ok(name, input) {
    const reply = await call(name, input);
    assert.ok(!reply.failed, `${name} ${JSON.stringify(input)}:\n${reply.said}`);
    return reply;
  }
  async function fails(start, name, input) {
    const reply = await call(name, input);
    assert.ok(reply.failed, `${name} ${JSON.stringify(input)} passed:\n${reply.said}`);
    assert.match(reply.said, start);
    return reply;
  }
  return {
    client, folder, call, ok, fails, write,
    read: (name) => fs.readFileSync(path.join(folder, name), 'utf8'),
    exists: (name) => fs.existsSync(path.join(folder, name)),
    seq: (text, connectionReason) => ok('runSeq', { text, connectionReason }),
    replay: (action, input) => ok('replay', { action, ...input }),
    refuses: (start, action, input) => fails(start, 'replay', { action, ...input }),
    async close() {
      await client.close();
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** What was posted to the site's record of that key. */
export async function posted(key) {
  return (await (await fetch(`${SITE}/api/log?key=${key}`)).json()).entries ?? [];
}

/** Returns once the answer is truthy. */
export async function until(ask) {
  const deadline = Date.now() + 60_000;
  while (!(await ask())) {
    assert.ok(Date.now() < deadline, `never came true: ${ask}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
