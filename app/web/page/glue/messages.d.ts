// What every page's engine sends. Package worker's messages.go documents the fields.

export type FromWorker = { text: string; attachment?: Uint8Array<ArrayBuffer> } | { crash: string };

export interface Line {
  kind: "heading" | "happening" | "aside" | "outcome" | "fault" | "remark" | "refusal";
  text: string;
  detail?: string;
}

export interface End {
  verdict: "complete" | "timeouts" | "truncated" | "cheated" | "";
  meaning: string;
  summary: string;
  findings: string[] | null;
  head: string;
  steps: number;
}

export interface Problem {
  title: string;
  advice: string;
  detail: string;
  remedy: "retry" | "take-back" | "watch" | "";
}

export interface AuditMessage {
  audit?: { lines: Line[]; progress: number };
  end?: End;
  problem?: Problem;
}

declare global {
  /** Go's own wasm_exec.js defines this. */
  class Go {
    importObject: WebAssembly.Imports;
    run(instance: WebAssembly.Instance): Promise<void>;
  }
}
