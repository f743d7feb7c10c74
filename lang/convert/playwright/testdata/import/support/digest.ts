import { createHash } from 'node:crypto';

export function digest(text: string): string {
  const hash = createHash('sha1');
  hash.update(text);
  return hash.digest('hex');
}
