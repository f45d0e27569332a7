/** A worker's script, and its WebAssembly. */
interface Program {
  script: string;
  wasm: Promise<ArrayBuffer>;
}

/** What the scripts give the page, which `src/bin/app/browser.rs` calls. */
interface Window {
  /** Set in the single file. */
  embeddedProgram?: (name: string) => Program;
  startWorker(
    id: number,
    program: string,
    onReply: (id: number, reply: Uint8Array, files: Blob[]) => void,
    onDeath: (id: number) => void,
  ): void;
  sendToWorker(id: number, request: Uint8Array, file?: Blob): void;
  stopWorker(id: number): void;
  onUpdate(offer: () => void): void;
  takeUpdate(): void;
  saveFile(name: string, content: BlobPart): void;
  svgToPng(svg: string): Promise<Uint8Array>;
  copyChart(svg: string, asPng: boolean): Promise<void>;
  copyTable(text: string, html: string): Promise<void>;
  readLogo(file: File): Promise<string>;
  logoPicture(base64: string): Promise<{ png: Uint8Array; aspect: number }>;
  canKeep(): boolean;
  tabId(): string;
  claimSlot(slot: string): Promise<boolean>;
  storeWork(slot: string, name: string, work: Blob, project?: Blob): Promise<void>;
  releaseSlot(): Promise<void>;
  deleteSlot(slot: string): Promise<void>;
  listKept(): Promise<{ id: string; name: string; savedAt: string }[]>;
  loadKept(slot?: string): Promise<{ slot: string; project: Blob; work: Uint8Array } | undefined>;
  forgetKept(): Promise<void>;
  onRemoved(notify: (slot?: string) => void): void;
}
