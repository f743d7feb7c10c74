// Validates the named files against the JSON Schema on standard input, and some wrong steps too.
const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const Ajv = require('../../.ci/node_modules/ajv');

const read = (from) => JSON.parse(readFileSync(from, 'utf8'));
const valid = new Ajv({ strict: false, inlineRefs: false, code: { optimize: false } }).compile(read(0));

for (const file of process.argv.slice(2)) assert.ok(valid(read(file)), `${file}: ${JSON.stringify(valid.errors)}`);

for (const step of [
  { tool: 'inptu' },
  { tool: 'input', params: { action: 'clik' } },
  { tool: 'input', params: { action: 'type', selector: '#a' } },
  { tool: 'input', params: { action: 'click', selecter: '#a' } },
  { tool: 'wait', params: { ms: 'soon' } },
  { tool: 'conditional', params: { if: '{{url:a}}', then: 'a', else: 'b' } },
]) assert.ok(!valid({ commands: [step] }), `${JSON.stringify(step)} is accepted`);
