// Runs the Go engine off the page's thread. It is sent the compiled module, then jobs.
importScripts("wasm_exec.js");

// readSlice returns bytes of a file, or why it cannot: an exception would panic in Go.
self.readSlice = (file, from, to) => {
  try {
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(from, to)));
  } catch (error) {
    return error.message;
  }
};

const fail = (error) => postMessage(JSON.stringify({ crash: error.message }));

async function start(module) {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  go.run(instance).then(() => fail(new Error("the engine stopped; the console may say why")), fail);
}

let started;

onmessage = ({ data: { module, job, input } }) => {
  started ??= start(module);
  started.then(() => self[job](input)).catch(fail);
};
