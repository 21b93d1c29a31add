// Joins the parts of the page.
import { ask } from './compiler.ts';
import { byId, coalesced, download, messageOf, toast } from './dom.ts';
import * as drafts from './drafts.ts';
import { Editor } from './editor.ts';
import { examples } from './examples.ts';
import { Outputs } from './outputs.ts';
import { Preview } from './preview.ts';
import type { Inspection, Job } from './service.ts';
import { store, stored } from './storage.ts';

const MAX_BINARY_SIZE = 64 << 20;
const THEME_KEY = 'umber.theme';

interface Binary extends Inspection {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

const flags = byId('flags', HTMLInputElement);
const menu = byId('examples', HTMLSelectElement);
const picker = byId('file', HTMLInputElement);
const rebuild = coalesced(build);
const editor = new Editor(currentJob, noteEdit);
const outputs = new Outputs(rebuild);
const preview = new Preview();

let name = '';
/** While there is one, it is shown in place of the HLSL. */
let binary: Binary | undefined;
let isKept = true;

function currentJob(): Job {
  return { source: editor.text, flags: flags.value, target: outputs.target };
}

function currentDraft(): drafts.Draft {
  return { name, source: editor.text, flags: flags.value };
}

const stemOf = (file: string): string => file.replace(/\.[^.]*$/, '');

async function buildSource(): Promise<void> {
  const job = currentJob();
  const built = await ask('build', job);
  if (binary || job.target !== outputs.target) return;
  outputs.show(built, name);
  if (job.source === editor.text) editor.showProblems(built.problems);
  preview.show(built.runnable, built.code.file === undefined);
}

async function buildBinary(shown: Binary): Promise<void> {
  const { target } = outputs;
  const built = await ask('convert', shown.bytes, shown.target, target);
  if (binary !== shown || target !== outputs.target) return;
  outputs.show(built, stemOf(shown.name));
  preview.show(built.runnable, false);
}

async function build(): Promise<void> {
  try {
    await (binary ? buildBinary(binary) : buildSource());
  } catch (error) {
    const product = { text: `The compiler could not run: ${messageOf(error)}` };
    outputs.show({ code: product, reflection: product }, name);
  }
}

// Drafts

function noteEdit(): void {
  rebuild();
  menu.value = '';
  const wasKept = isKept;
  isKept = drafts.keepDraft(currentDraft());
  if (wasKept && !isKept)
    toast('The browser cannot store this shader, so save it before you leave.');
}

function showBinary(shown: Binary | undefined): void {
  binary = shown;
  const example = shown ? undefined : examples.find(({ source }) => source === editor.text);
  menu.value = example?.name ?? '';
  byId('binary', HTMLElement).hidden = !shown;
  for (const id of ['save', 'share']) byId(id, HTMLButtonElement).disabled = shown !== undefined;
  preview.startAfresh();
  rebuild();
  if (!shown) return;
  const verdict = byId('binary-verdict', HTMLElement);
  const format = shown.target === 'dxil' ? 'DXIL' : 'SPIR-V';
  verdict.textContent = shown.isValid ? `Valid ${format}` : `Not valid ${format}`;
  verdict.className = shown.isValid ? 'valid' : 'error';
  byId('binary-name', HTMLElement).textContent = shown.name;
  byId('binary-messages', HTMLElement).textContent = shown.messages;
  outputs.choose(shown.isValid && shown.target === 'spirv' ? 'wgsl' : shown.target);
}

function showDraft(draft: drafts.Draft): void {
  ({ name, source: editor.text, flags: flags.value } = draft);
  showBinary(undefined);
}

function openDraft(draft: drafts.Draft): void {
  const isEdited = !examples.some(({ source }) => source === editor.text);
  drafts.beginDraft(draft);
  showDraft(draft);
  if (isEdited) toast("The browser's Back button returns to your shader.");
}

/** On arrival, and on each move through the history. */
async function restore(): Promise<void> {
  let draft = drafts.draftInHistory();
  try {
    draft ??= await drafts.draftInLink();
  } catch {
    toast('This link is damaged, cut short or too large, so it was not opened.');
  }
  draft ??= drafts.latestDraft() ?? examples[0];
  drafts.noteInHistory(draft);
  showDraft(draft);
}

async function share(): Promise<void> {
  const link = await drafts.linkTo(currentDraft());
  history.replaceState(history.state, '', link);
  try {
    await navigator.clipboard.writeText(link);
    toast('Link copied. It holds the source itself: nothing was uploaded.');
  } catch {
    toast('The link is in the address bar. It holds the source itself: nothing was uploaded.');
  }
}

// Files

/** SPIR-V in either byte order, and DXIL, as they read in Latin-1. */
const magicNumbers = ['\x03\x02\x23\x07', '\x07\x23\x02\x03', 'DXBC'];

async function openFile(file: File): Promise<void> {
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 4).arrayBuffer()));
  const isBinary = magicNumbers.includes(start) || /\.(spv|dxil|cso)$/i.test(file.name);
  const limit = isBinary ? MAX_BINARY_SIZE : drafts.MAX_SOURCE_SIZE;
  if (file.size > limit) throw new Error(`it passes the limit of ${limit >> 20} MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (isBinary) {
    showBinary({ name: file.name, bytes, ...(await ask('inspect', bytes)) });
    return;
  }
  const encoding = { '\xff\xfe': 'utf-16le', '\xfe\xff': 'utf-16be' }[start.slice(0, 2)];
  const source = new TextDecoder(encoding).decode(bytes);
  if (/\0[^\0]/.test(source)) throw new Error('it is not HLSL, SPIR-V or DXIL');
  openDraft({ name: stemOf(file.name), source, flags: flags.value });
}

function tryToOpen(file: File | undefined): void {
  if (!file) return;
  openFile(file).catch((error: unknown) => {
    toast(`${file.name} was not opened: ${messageOf(error)}.`);
  });
}

// They are caught on their way down, before the editor would paste a file's bytes.
for (const type of ['dragover', 'dragleave', 'drop'] as const) {
  const handle = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle('dropping', type === 'dragover');
    if (type === 'drop') tryToOpen(event.dataTransfer.files[0]);
  };
  addEventListener(type, handle, { capture: true });
}

// The controls

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
  store('localStorage', THEME_KEY, dataset.theme);
}

const actions: Record<string, () => unknown> = {
  open: () => {
    picker.click();
  },
  save: () => {
    download(`${name}.hlsl`, editor.text);
  },
  back: () => {
    showBinary(undefined);
  },
  share,
  theme: switchTheme,
};
for (const [id, action] of Object.entries(actions))
  byId(id, HTMLElement).addEventListener('click', action);

const own = new Option('Your shader', '');
own.disabled = true;
menu.append(own, ...examples.map(({ title, name }) => new Option(title, name)));
menu.addEventListener('change', () => {
  const chosen = examples.find((example) => example.name === menu.value);
  if (chosen) openDraft(chosen);
});
picker.addEventListener('change', () => {
  tryToOpen(picker.files?.[0]);
  picker.value = '';
});
flags.addEventListener('input', noteEdit);
addEventListener('popstate', () => void restore());

document.documentElement.dataset.theme = stored('localStorage', THEME_KEY) ?? '';
void restore();
