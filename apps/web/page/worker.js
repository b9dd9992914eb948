// Runs a controller away from the page, which can then outlive an endless loop. It answers each message with one.
{
  /** @type {string[]} */
  let printed = [];

  /** Rounds halves to even, as C's remainder does. @param {number} x */
  const rint = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

  /**
   * An object shows its members, with four digits to a number.
   * @param {unknown} value
   * @returns {string}
   */
  const show = (value, depth = 0) => {
    if (typeof value === "number" && depth > 0) return String(Number(value.toPrecision(4)));
    if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
    if (depth > 2) return "…";
    const members = Object.entries(value).slice(0, 50);
    return Array.isArray(value) || ArrayBuffer.isView(value)
      ? `[${members.map(([, item]) => show(item, depth + 1)).join(", ")}]`
      : `{${members.map(([name, item]) => `${name}: ${show(item, depth + 1)}`).join(", ")}}`;
  };

  /** @type {Record<string, unknown>} all of Math, and the names from math.h that it lacks */
  const names = {
    ...Object.fromEntries(Object.getOwnPropertyNames(Math).map((name) => [name, Reflect.get(Math, name)])),
    M_PI: Math.PI,
    fabs: Math.abs,
    fmin: Math.min,
    fmax: Math.max,
    rint,
    fmod: (/** @type {number} */ x, /** @type {number} */ y) => x % y,
    remainder: (/** @type {number} */ x, /** @type {number} */ y) => x - y * rint(x / y),
    copysign: (/** @type {number} */ x, /** @type {number} */ y) => (y < 0 || Object.is(y, -0) ? -1 : 1) * Math.abs(x),
    print: (/** @type {unknown[]} */ ...values) => {
      const line = values.map((value) => show(value)).join(" ");
      printed = [...printed.slice(-4), line.length > 300 ? `${line.slice(0, 300)}…` : line];
    },
  };
  Object.assign(globalThis, names);

  // The inputs are globals: a function that is kept sees the present ones, and setting u can be told from leaving it.
  const INPUTS = ["state", "sys", "u", "t", "g", "memory"];
  /** @type {unknown} */
  let output;
  let isSet = false;
  let isEnding = false;
  Object.defineProperty(globalThis, "u", {
    get: () => (isEnding && !isSet ? undefined : output),
    set: (value) => {
      [output, isSet] = [value, true];
    },
  });

  /** @type {Function} */
  let body = () => 0;
  /** @type {Function | undefined} the `control` that the code defines, if that is all it does */
  let control;
  let memory = {};

  /**
   * The code has a block of its own, so that it may declare any name; a `var` of an input's name starts as that input.
   * Unless the code returns, the function's argument is given a way to read whichever u and control are in scope.
   * @param {string} code
   */
  const compile = (code) =>
    new Function(
      `"use strict"; ${INPUTS.map((name) => `${name} ??= globalThis.${name};`).join("")} {${code}\n` +
        `;return arguments[0](() => u, typeof control === "function" ? control : undefined) }`,
    );

  /**
   * @param {() => unknown} readU
   * @param {Function | undefined} defined
   */
  const end = (readU, defined) => {
    isEnding = true;
    const given = readU();
    isEnding = false;
    if (given === undefined && !isSet) control = defined;
    return given;
  };

  /**
   * Gives undefined if the code leaves u as it was.
   * @param {Float64Array} question in the order of script.c
   */
  const decide = ([t, u, links, l, m, M, d, dt, g, target, limit, ...values]) => {
    const q = values.filter((_, i) => i % 2 === 0);
    const dq = values.filter((_, i) => i % 2 === 1);
    const [x, dx] = q.length > links ? values : [0, 0];
    const [angle, rate] = [q.slice(-links), dq.slice(-links)];
    const state = { x, dx, a: angle[0], da: rate[0], angle, rate, q, dq };
    const sys = { l, m, M, d, dt, links, target, limit };
    Object.assign(globalThis, { state, sys, u, t, g, memory });
    isSet = isEnding = false;
    let given = control ? undefined : body(end);
    if (control) given = control(state, sys, u, t);
    if (given === undefined && !isSet) return undefined;
    if (given === undefined) given = output;
    if (!Number.isFinite(given)) throw `u is ${typeof given === "string" ? "text" : show(given)}, not a finite number`;
    return given;
  };

  /**
   * The code starts on the third line of the function made from it.
   * @param {Error} failure
   * @param {boolean} compiling
   */
  const lineOf = (failure, compiling) => {
    if (!compiling) return Number(failure.stack?.match(/(?:<anonymous>|> Function):(\d+):\d+/)?.[1]) - 2;
    // A syntax error has no stack in the code. Browsers give its line only to those who listen for uncaught errors.
    let line = NaN;
    const listen = (/** @type {ErrorEvent} */ event) => {
      event.preventDefault();
      line = event.lineno - 2;
    };
    addEventListener("error", listen, { once: true });
    reportError(failure);
    return line;
  };

  /**
   * @param {unknown} failure
   * @param {string} [code] that would not compile
   */
  const describe = (failure, code) => {
    if (!(failure instanceof Error)) return { failure: show(failure) };
    const lines = code?.trimEnd().split("\n");
    let line = lineOf(failure, Boolean(lines));
    let words = failure.message;
    if (lines && line > lines.length)
      [line, words] = [lines.length, "something is unfinished, or a bracket has no partner"];
    else if (lines && /^\s*(static |const )?(double|float|int) /.test(lines[line - 1]))
      words = "this is JavaScript, which has let and function in place of C's types";
    return line > 0 ? { failure: `line ${line}: ${words}`, line } : { failure: words };
  };

  const reply = postMessage.bind(globalThis);
  addEventListener("message", ({ data: { code, question, fresh } }) => {
    printed = [];
    try {
      if (code !== undefined) body = compile(code);
      if (code !== undefined || fresh) [memory, control] = [{}, undefined];
      reply({ u: question && decide(question), printed });
    } catch (failure) {
      reply({ ...describe(failure, code), printed });
    }
  });
}
