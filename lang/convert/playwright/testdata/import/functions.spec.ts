import { expect, test } from '@playwright/test';

// Each function here is called in ways that import reads differently, and must do for each call what it does here.

const greeting = 'Hello there';
let total = 0;

async function label(name?: string, suffix?: string) {
  expect(greeting).toContain('Hello');
  if (!name) {
    name = 'nobody';
  }
  if (suffix) {
    return `${name}-${suffix}`;
  }
  return name;
}

async function expectWord(text: string, word: string, { negated = false } = {}) {
  const found = new RegExp(`\\b${word}\\b`).test(text);
  expect(found).toBe(!negated);
}

async function count(step: number) {
  const value = step * 2;
  total = total + value;
  expect(total).toBeGreaterThan(0);
  return value;
}

async function scribble(text: string) {
  const value = `${text}!`;
  expect(value).toContain('!');
}

async function sign(n: number) {
  if (n > 0) {
    return 'plus';
  }
}

async function around(check: () => Promise<void>) {
  await scribble('before');
  await check();
}

async function lastOf(first: string) {
  let value = first;
  async function replace() {
    expect(first).toContain('a');
    value = 'replaced';
  }
  await replace();
  return value;
}

async function raiseTo(amount: number) {
  total = amount;
  expect(total).toBe(amount);
}

async function relay(text: string) {
  await scribble(text);
}

class Shape {
  name() {
    return 'shape';
  }

  async expectName(wanted: string) {
    expect(`a ${wanted}`).toBe(`a ${this.name()}`);
  }
}

class Square extends Shape {
  name() {
    return 'square';
  }
}

class Gauge {
  constructor(readonly unit = 'mm') {}

  async expectUnit(reading: string) {
    expect(reading).toContain(` ${this.unit}`);
  }
}

test('arguments may be left out', async () => {
  expect(await label()).toBe('nobody');
  expect(await label('')).toBe('nobody');
  expect(await label('ada')).toBe('ada');
  expect(await label('ada', 'x')).toBe('ada-x');
  expect(await label(undefined, 'x')).toBe('nobody-x');
  await expectWord(greeting, 'Hello');
  await expectWord(greeting, 'Hell', { negated: true });
});

test('variables of one name stay apart', async () => {
  total = 0;
  const value = await label('kept');
  await scribble('other');
  const results = [await count(1), await count(2)];
  expect(results).toEqual([2, 4]);
  expect(total).toBe(6);
  expect(await lastOf('a')).toBe('replaced');
  expect(value).toBe('kept');
});

test('an argument keeps its value', async () => {
  total = 1;
  await raiseTo(total + 1);
  expect(total).toBe(2);
});

test('a caller keeps its variable through another helper', async () => {
  for (const value of ['a', 'b']) {
    await scribble(value);
    expect(value).not.toContain('!');
  }
  await relay('c');
});

test('a function may end without a result', async () => {
  expect(await sign(1)).toBe('plus');
  expect(await sign(-1)).toBeFalsy();
});

test('a method follows its class', async () => {
  await new Shape().expectName('shape');
  await around(() => new Square().expectName('square'));
});

test('an object may be made with its defaults', async () => {
  await new Gauge().expectUnit('5 mm');
  await new Gauge().expectUnit('5 mm');
  await new Gauge('in').expectUnit('5 in');
});

test('fails in the method of another class', async () => {
  await new Square().expectName('shape');
});

test('fails in a callback', async () => {
  await around(() => expectWord(greeting, 'Hell'));
});
