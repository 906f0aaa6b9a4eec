// Serves JavaScript functions to ulpgen, by the protocol of `protocol.rs`. Its arguments are their expressions.
(() => {
  const { readSync, writeSync } = require("node:fs");

  const ARRAYS = {
    f32: Float32Array,
    f64: Float64Array,
    i32: Int32Array,
    u32: Uint32Array,
    i64: BigInt64Array,
    u64: BigUint64Array,
    bool: Uint8Array,
  };
  let unread = Buffer.alloc(0);

  // Ends the process when ulpgen has no more to ask.
  function receive() {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const length = readSync(0, chunk);
    if (length === 0) process.exit(0);
    unread = Buffer.concat([unread, chunk.subarray(0, length)]);
  }

  function take(length) {
    while (unread.length < length) receive();
    const taken = unread.subarray(0, length);
    unread = unread.subarray(length);
    return taken;
  }

  function send(...parts) {
    const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(0, bytes, sent);
  }

  function readColumn(type, rows) {
    const column = new ARRAYS[type](rows);
    take(column.byteLength).copy(Buffer.from(column.buffer));
    return column;
  }

  function evaluate(expression) {
    try {
      const value = new Function("require", `return (${expression}\n)`)(require);
      return typeof value === "function" ? value : new TypeError(`${expression} is not a function, but ${typeof value}`);
    } catch (error) {
      return new Error(`${error}`);
    }
  }

  function checked(value, type) {
    const wanted = { bool: "boolean", i64: "bigint", u64: "bigint" }[type] ?? "number";
    if (typeof value !== wanted) throw new TypeError(`its result is of type ${typeof value}, not ${wanted}`);
    return value;
  }

  function run(callable, columns, resultTypes, rows) {
    if (callable instanceof Error) throw callable;
    const results = resultTypes.map((type) => new ARRAYS[type](rows));
    const [x, y] = columns;
    for (let row = 0; row < rows; row++) {
      const value =
        columns.length === 1
          ? callable(x[row])
          : columns.length === 2
            ? callable(x[row], y[row])
            : callable(...columns.map((column) => column[row]));
      if (results.length === 1) results[0][row] = checked(value, resultTypes[0]);
      else results.forEach((result, part) => (result[row] = checked(value?.[part], resultTypes[part])));
    }
    return results;
  }

  const callables = new Map(process.argv.slice(1).map((expression) => [expression, evaluate(expression)]));
  const greeting = {
    version: process.versions.node,
    features: `V8 ${process.versions.v8.split(".", 2).join(".")}`,
    files: Object.keys(require.cache),
  };
  send(`ulpgen-protocol 1 ${JSON.stringify(greeting)}\n`);
  for (;;) {
    while (!unread.includes("\n")) receive();
    const request = take(unread.indexOf("\n") + 1).toString().slice(0, -1);
    const [, type, count, argumentTypes, resultTypes, , , , ...name] = request.split(" ");
    const [rows, callable] = [Number(count), callables.get(name.join(" "))];
    if (!ARRAYS[type]) {
      send(`lacks JavaScript has no numbers of type ${type}\n`);
      continue;
    }
    const columns = argumentTypes.split(",").map((type) => readColumn(type, rows));
    try {
      send("ok\n", ...run(callable, columns, resultTypes.split(","), rows).map((result) => result.buffer), "end\n");
    } catch (error) {
      send(`failed ${`${error}`.replace(/\s+/g, " ")}\n`);
    }
  }
})();
