// The tabs, and what they show.
import { defaultKeymap } from '@codemirror/commands';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap } from '@codemirror/view';
import type { Target } from 'umber';
import { byId, download } from './dom.ts';
import { colours, languages } from './languages.ts';
import type { Build } from './service.ts';

const tabs = ['wgsl', 'spirv', 'dxil', 'reflection'] as const;
type Tab = (typeof tabs)[number];

const endings = { wgsl: 'wgsl', spirv: 'spv', dxil: 'dxil', reflection: 'json' };

const buttonOf = (tab: Tab): HTMLElement => byId(`tab-${tab}`, HTMLElement);

function sizeOf(file: string | Uint8Array): string {
  const { length } = typeof file === 'string' ? new TextEncoder().encode(file) : file;
  return `${length.toLocaleString('en')} bytes`;
}

export class Outputs {
  /** The last to have been chosen, which is the one that the reflection describes. */
  target: Target = 'wgsl';
  private tab: Tab = 'wgsl';
  private shownTab?: Tab;
  private readonly panel = byId('listing', HTMLElement);
  private readonly language = new Compartment();
  private readonly view = new EditorView({
    parent: this.panel,
    extensions: [
      [EditorState.readOnly.of(true), highlightSpecialChars(), colours, this.language.of([])],
      keymap.of([...defaultKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ 'aria-label': 'Output', inputmode: 'none' }),
    ],
  });

  constructor(private readonly onChoice: () => void) {
    tabs.forEach((tab, index) => {
      buttonOf(tab).addEventListener('click', () => {
        this.choose(tab);
      });
      buttonOf(tab).addEventListener('keydown', (event) => {
        const moves: Partial<Record<string, number>> = {
          ArrowLeft: index - 1,
          ArrowRight: index + 1,
          Home: 0,
          End: -1,
        };
        const to = moves[event.key];
        const next = to === undefined ? undefined : tabs.at(to % tabs.length);
        if (!next) return;
        event.preventDefault();
        this.choose(next);
        buttonOf(next).focus();
      });
    });
    this.markTabs();
  }

  choose(tab: Tab): void {
    this.tab = tab;
    if (tab !== 'reflection') this.target = tab;
    this.markTabs();
    this.onChoice();
  }

  private markTabs(): void {
    for (const tab of tabs) {
      buttonOf(tab).setAttribute('aria-selected', String(tab === this.tab));
      buttonOf(tab).tabIndex = tab === this.tab ? 0 : -1;
    }
  }

  /** The build must be for the present target. */
  show(build: Omit<Build, 'runnable'>, name: string): void {
    const { tab, view } = this;
    const { text, file } = tab === 'reflection' ? build.reflection : build.code;
    const language = file
      ? languages[tab === 'reflection' ? 'json' : tab]
      : EditorView.lineWrapping;
    // The part that is the same is left alone, so that the reader keeps their place.
    const old = view.state.doc.toString();
    let from = 0;
    while (from < old.length && old[from] === text[from]) from++;
    view.dispatch(
      { changes: { from, to: old.length, insert: text.slice(from) } },
      { effects: this.language.reconfigure(language) },
    );
    if (tab !== this.shownTab) view.scrollDOM.scrollTo(0, 0);
    this.shownTab = tab;
    this.panel.setAttribute('aria-labelledby', `tab-${tab}`);

    const time =
      build.milliseconds === undefined
        ? ''
        : `${build.milliseconds.toFixed(1)} ms${build.isFirst ? ', cold' : ''}`;
    byId('timing', HTMLElement).textContent = [file && sizeOf(file), time]
      .filter(Boolean)
      .join(' · ');
    const button = byId('download', HTMLButtonElement);
    button.disabled = !file;
    button.onclick = () => {
      if (file) download(`${name}.${endings[tab]}`, file);
    };
  }
}
