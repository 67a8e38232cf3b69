// Runs the plan's host functions: the camera, the values hoisted out of kernels, and the field at the eye.
// The ops mean what src/ir/compute.c says.

/** @import { HostFunction, Plan } from "./plan.js" */

/** @typedef {Record<string, (a: number, b: number) => number | boolean>} Arithmetic */

/** @type {(value: number, low: number, high: number) => number} */
const saturate = (value, low, high) => Math.trunc(Math.min(Math.max(value, low), high)) || 0;

/** @type {Arithmetic} */
const FLOAT_ARITHMETIC = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  min: (a, b) => (a < b || Number.isNaN(b) ? a : b),
  max: (a, b) => (a > b || Number.isNaN(b) ? a : b),
  neg: (a) => -a,
  abs: Math.abs,
  floor: Math.floor,
  trunc: Math.trunc,
  round: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  sqrt: Math.sqrt,
  sin: Math.sin,
  cos: Math.cos,
  asin: Math.asin,
  acos: Math.acos,
  atan: (y, x) => Math.atan2(y + 0, x + 0),
  exp2: (a) => 2 ** a,
  log2: Math.log2,
  pow: (a, b) => (a === 1 ? 1 : a ** b),
};

/** @type {Arithmetic} */
const FROM_FLOATS = {
  less: (a, b) => a < b,
  less_equal: (a, b) => a <= b,
  equal: (a, b) => a === b,
  float_to_int: (a) => saturate(a, -2147483648, 2147483520),
  float_to_uint: (a) => saturate(a, 0, 4294967040),
};

/** @type {Arithmetic} */
const INTEGER_ARITHMETIC = {
  iadd: (a, b) => a + b,
  isub: (a, b) => a - b,
  imul: Math.imul,
  idiv: (a, b) => b && a / b,
  udiv: (a, b) => b && (a >>> 0) / (b >>> 0),
  iand: (a, b) => a & b,
  ior: (a, b) => a | b,
  ixor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
  ishr: (a, b) => a >> b,
  ushr: (a, b) => a >>> b,
  iless: (a, b) => a < b,
  uless: (a, b) => a >>> 0 < b >>> 0,
  iequal: (a, b) => a === b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  not: (a) => !a,
};

/** @type {Arithmetic} */
const TO_FLOATS = { int_to_float: (a) => a, uint_to_float: (a) => a >>> 0 };

/** A function, with a word of storage for each instruction. */
class Routine {
  /** @param {HostFunction} source */
  constructor({ instructions, outputs }) {
    this.instructions = instructions;
    this.outputs = outputs;
    const words = (this.words = new Int32Array(instructions.length));
    const floats = new Float32Array(words.buffer);
    /** @type {[Arithmetic, Int32Array | Float32Array, Int32Array | Float32Array][]} */
    const kinds = [
      [FLOAT_ARITHMETIC, floats, floats],
      [FROM_FLOATS, floats, words],
      [INTEGER_ARITHMETIC, words, words],
      [TO_FLOATS, words, floats],
    ];
    this.arithmetic = instructions.map(([op, , a, b = 0], at) => {
      const kind = kinds.find(([table]) => op in table);
      if (!kind) return null;
      const [{ [op]: compute }, from, to] = kind;
      return () => (to[at] = Number(compute(from[a], from[b])));
    });
  }
}

export class Interpreter {
  /** @type {Routine[]} */
  #routines = [];

  /**
   * @param {Plan} plan
   * @param {Uint32Array[]} blobs
   * @param {Uint32Array} uniforms
   */
  constructor(plan, blobs, uniforms) {
    this.plan = plan;
    this.blobs = blobs;
    this.uniforms = uniforms;
  }

  /**
   * Takes and gives the bits of values.
   * @param {number} index
   * @param {ArrayLike<number>} parameters
   * @returns {Uint32Array}
   */
  run(index, parameters = []) {
    const routine = (this.#routines[index] ??= new Routine(this.plan.functions[index]));
    const { instructions, arithmetic, words } = routine;
    let fuel = this.plan.fuel;
    /** @type {ArrayLike<number>} */
    let returned = [];
    for (let at = 1; at < instructions.length; at++) {
      if (arithmetic[at]?.() !== undefined) continue;
      const [op, immediate, a, b, c] = instructions[at];
      if (op === "else" || (op === "if" && !words[a])) at = immediate;
      else if (op === "end_loop") at = words[a] ? goRound(routine, immediate) : at;
      else if (op === "constant") words[at] = immediate;
      else if (op === "uniform") words[at] = this.uniforms[immediate];
      else if (op === "parameter") words[at] = parameters[immediate];
      else if (op === "select" || op === "merge") words[at] = words[words[a] ? b : c];
      else if (op === "next") words[at] = words[b];
      else if (op === "burn") words[at] = Number((fuel -= immediate) >= 0);
      else if (op === "table") words[at] = this.#readTable(immediate, words[a]);
      else if (op === "call") returned = this.run(immediate, operandsOf(routine, at));
      else if (op === "output") words[at] = returned[immediate];
      else words[at] = op === "ddx" || op === "ddy" ? 0 : words[a];
    }
    return Uint32Array.from(routine.outputs, (value) => words[value]);
  }

  /** @param {number} blob @param {number} index */
  #readTable(blob, index) {
    return this.blobs[blob][saturate(index, 0, this.blobs[blob].length - 1)];
  }
}

/** @param {Routine} routine @param {number} at */
function operandsOf({ instructions, words }, at) {
  const [, , ...operands] = instructions[at];
  return operands.map((value) => words[value]);
}

/**
 * Gives each carry its next value, and returns the last instruction of the loop's head.
 * @param {Routine} routine
 * @param {number} at the loop
 */
function goRound({ instructions, words }, at) {
  for (; instructions[at + 1][0] === "carry"; at++) words[at + 1] = words[instructions[at + 1][1]];
  return at;
}
