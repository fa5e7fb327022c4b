#!/usr/bin/env -S node --no-warnings --no-turbo-fast-api-calls
// @ts-check
// Runs a WebAssembly program and its arguments under Node. It is cargo's runner for that target.
// With fast API calls, Node 20 crashes in programs that grow their memory.

import { readFile } from "node:fs/promises";
import { WASI } from "node:wasi";

/** @type {string[]} */
const args = process.argv.slice(2);
/** @type {WASI} */
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
/** @type {WebAssembly.WebAssemblyInstantiatedSource} */
const program = await WebAssembly.instantiate(await readFile(args[0]), { wasi_snapshot_preview1: wasi.wasiImport });
process.exitCode = wasi.start(program.instance) ?? 0;
