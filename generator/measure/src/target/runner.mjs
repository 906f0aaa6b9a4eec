// Runs the WebAssembly runner, with standard input as its socket.
import { readFileSync, readSync, writeSync } from "node:fs";

const bytes = (start, len) => new Uint8Array(instance.exports.memory.buffer, start >>> 0, len);
const socket = {
  receive: (start, len) => readSync(0, bytes(start, len)),
  send: (start, len) => writeSync(0, bytes(start, len)),
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[1]), { socket });
instance.exports.main(0, 0);
