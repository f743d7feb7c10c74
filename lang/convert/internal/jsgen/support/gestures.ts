import { pause } from './waiting';

// Keys and touches.

export function keysOfChord(chord: string): string[] {
  return chord.split(/(?<=[^+])\+(?=.)/);
}

type Spot = { x: number; y: number };
type TouchSession = {
  send(method: 'Input.dispatchTouchEvent', event: { type: 'touchStart' | 'touchMove' | 'touchEnd'; touchPoints: Spot[] }): Promise<unknown>;
};

/** Moves each finger from its first point to its second, through Chromium's own protocol. */
export async function moveFingers(session: TouchSession, fingers: [Spot, Spot][], steps: number, durationMs: number): Promise<void> {
  const at = (share: number) => fingers.map(([from, to], id) => (
    { id, x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }));
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
  for (let step = 1; step <= steps; step++) {
    await pause(durationMs / steps);
    await session.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(step / steps) });
  }
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}
