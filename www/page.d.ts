/** The worker's script, and its WebAssembly. */
interface Engine {
  script: string;
  wasm: Promise<ArrayBuffer>;
}

/** What the scripts give the page, which `src/bin/app/browser.rs` calls. */
interface Window {
  /** Set in the single file. */
  embeddedEngine?: Engine;
  startWorker(): Worker;
  onUpdate(offer: () => void): void;
  takeUpdate(): void;
  saveFile(name: string, content: BlobPart): void;
  svgToPng(svg: string): Promise<Uint8Array>;
  copyChart(svg: string, asPng: boolean): Promise<void>;
  copyTable(text: string, html: string): Promise<void>;
  readLogo(file: File): Promise<string>;
  logoPicture(base64: string): Promise<{ png: Uint8Array; aspect: number }>;
  canKeep(): boolean;
  keepWork(name: string, project: Blob | undefined, settings: Blob): Promise<void>;
  listKept(): Promise<{ id: string; name: string; savedAt: string }[]>;
  loadKept(id?: string): Promise<File[]>;
  stopKeeping(deletes: boolean): Promise<void>;
  forgetKept(): Promise<void>;
  onForgotten(notify: () => void): void;
}
