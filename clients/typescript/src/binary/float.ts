/** The number that the daemon's JSON gives for an f32: 0.1, where the bits say 0.10000000149. */

/** As far as a float times one of them is exact in a double. */
const POWERS_OF_TEN = Array.from({ length: 13 }, (_, power) => Number(`1e${power}`));
/** Below this, nine digits need a greater power than those. */
const LEAST_ORDINARY = 1e-4;
/** From here on, floats are whole numbers with gaps between them. */
const LEAST_SPARSE = 2 ** 24;
/** From here on, a shorter decimal that fits is what rounding to six digits gives. */
const LEAST_NORMAL = 2 ** -126;
const LEAST_OF_SIX_DIGITS = 1e5;

function roundHalfToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 === 1 ? rounded - 1 : rounded;
}

/** Tries ever more decimal places. A quotient of exact doubles rounds just as parsing does. */
function shortestOrdinary(float: number): number {
  for (let places = 0; places < POWERS_OF_TEN.length; places++) {
    const scale = POWERS_OF_TEN[places] as number;
    if (float * scale < LEAST_OF_SIX_DIGITS) continue;
    const decimal = roundHalfToEven(float * scale) / scale;
    if (Math.fround(decimal) === float) return decimal;
  }
  return float;
}

/** The decimal of this many digits that is nearest the float and reads back as it, if any does. */
function decimalOf(float: number, digits: number): number | undefined {
  const [mantissa = "", exponent] = float.toExponential(digits - 1).split("e");
  const nearest = Number(mantissa.replace(".", ""));
  // Above a power of two the floats are farther apart, so the next decimal up may fit instead.
  return [nearest, nearest + 1]
    .map((whole) => Number(`${whole}e${Number(exponent) - digits + 1}`))
    .find((decimal) => Math.fround(decimal) === float);
}

function shortestExtreme(float: number): number {
  for (let digits = float < LEAST_NORMAL ? 1 : 6; digits <= 9; digits++) {
    const decimal = decimalOf(float, digits);
    if (decimal === undefined) continue;
    if (float < 1) return decimal;
    // A whole number is written out exactly, unless an exponent makes it shorter.
    const lengthWithExponent = decimal.toExponential().indexOf("e") + "e+00".length;
    return float < 10 ** lengthWithExponent ? float : decimal;
  }
  return float;
}

export function shortestDecimal(float: number): number {
  if (float === 0) return float;
  const size = Math.abs(float);
  const isOrdinary = size >= LEAST_ORDINARY && size < LEAST_SPARSE;
  const decimal = isOrdinary ? shortestOrdinary(size) : shortestExtreme(size);
  return float < 0 ? -decimal : decimal;
}
