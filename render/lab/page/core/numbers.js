/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** @param {number} value */
export function rounded(value, decimals = 3) {
  return Number(value.toFixed(decimals));
}

/**
 * The smallest of 1, 2, 5, 10, 20... (or 0.1, 0.2...) that is at least `least`.
 * @param {number} least
 */
export function niceStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  const factor = [1, 2, 5].find((one) => one * power >= least) ?? 10;
  return Number((factor * power).toPrecision(1));
}

/** @param {number} share */
export function percent(share) {
  return `${rounded(100 * share)}%`;
}

/**
 * Parses a time as a preset writes it: 1.5, "1.5s" or "500ms".
 * @param {unknown} value
 */
export function secondsOf(value) {
  return (parseFloat(String(value)) || 0) / (/ms\s*$/.test(String(value)) ? 1000 : 1);
}
