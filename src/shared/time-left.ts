const RECENT_MS = 30_000;
const SHORTEST_MS = 1500;

/** Gives a function that takes each new fraction done, and estimates the seconds left from the recent pace. */
export function timeLeftEstimator(): (fraction: number, nowMs?: number) => number | null {
  const samples: { fraction: number; ms: number }[] = [];
  return (fraction, nowMs = performance.now()) => {
    samples.push({ fraction, ms: nowMs });
    while (samples.length > 2 && nowMs - samples[1].ms > RECENT_MS) samples.shift();
    const elapsedMs = nowMs - samples[0].ms;
    const gained = fraction - samples[0].fraction;
    return elapsedMs >= SHORTEST_MS && gained > 0 ? ((1 - fraction) * elapsedMs) / gained / 1000 : null;
  };
}

export function timeLeftText(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s left`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min left` : `${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
}
