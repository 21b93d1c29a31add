// The HLSL editor, with its problems, completion, hover and the hint below it.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from '@codemirror/autocomplete';
import type { CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit } from '@codemirror/language';
import { lintKeymap, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { EditorState, type Extension, type Text } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  tooltips,
  type Tooltip,
} from '@codemirror/view';
import type { Position, Problem, Signature } from 'umber';
import { ask } from './compiler.ts';
import { byId, coalesced, make } from './dom.ts';
import { colours, languages } from './languages.ts';
import { PATH, type Job } from './service.ts';

/** The hint waits for a pause, so that it never delays a compile. */
const HINT_MILLISECONDS = 120;

function positionOf(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return { line: line.number, column: offset - line.from + 1 };
}

function offsetOf(text: Text, { line, column }: Position): number {
  const { from, to } = text.line(Math.max(1, Math.min(line, text.lines)));
  return Math.min(from + Math.max(column - 1, 0), to);
}

/** With the current parameter in bold. */
function spellSignature({ code, parameters, argument }: Signature): (Node | string)[] {
  let end = code.indexOf('(');
  for (const parameter of parameters.slice(0, argument + 1))
    end = code.indexOf(parameter, end) + parameter.length;
  const current = parameters[argument];
  if (current === undefined) return [code];
  return [code.slice(0, end - current.length), make('b', current), code.slice(end)];
}

export class Editor {
  private readonly view = new EditorView({ parent: byId('editor', HTMLElement) });
  private readonly hint = byId('hint', HTMLElement);
  private readonly updateHint = coalesced(() => this.showHint());
  private hintTimer = 0;

  constructor(
    private readonly currentJob: () => Job,
    private readonly onEdit: () => void,
  ) {}

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts afresh, with nothing to undo. */
  set text(doc: string) {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions() }));
    this.hint.replaceChildren();
  }

  private extensions(): Extension {
    return [
      [lineNumbers(), highlightSpecialChars(), highlightActiveLine(), drawSelection()],
      [history(), indentOnInput(), indentUnit.of('    '), bracketMatching(), closeBrackets()],
      [languages.hlsl, colours],
      tooltips({ tooltipSpace: (view) => view.dom.getBoundingClientRect() }),
      autocompletion({ override: [(context) => this.complete(context)], icons: false }),
      hoverTooltip((_, offset) => this.hover(offset), { hideOnChange: true }),
      keymap.of([
        { key: 'Tab', run: acceptCompletion },
        indentWithTab,
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.contentAttributes.of({ 'aria-label': 'HLSL source' }),
      EditorView.updateListener.of(({ docChanged, selectionSet }) => {
        if (docChanged) this.onEdit();
        if (!docChanged && !selectionSet) return;
        clearTimeout(this.hintTimer);
        this.hintTimer = window.setTimeout(this.updateHint, HINT_MILLISECONDS);
      }),
    ];
  }

  private async complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/(?<![\w.])[a-z_][\w.]*|[)\]]\.\w*|::/i))
      return null;
    const { doc } = context.state;
    const found = await ask('complete', this.currentJob(), positionOf(doc, context.pos));
    if (!found[0]) return null;
    const from = offsetOf(doc, found[0].range.start);
    const typed = doc.sliceString(from, context.pos).toLowerCase();
    return {
      from,
      options: found.map(({ text, detail }) => ({ label: text, detail })),
      filter: false, // the library has chosen them, and their order
      getMatch: ({ label }) => (label.toLowerCase().startsWith(typed) ? [0, typed.length] : []),
    };
  }

  private async hover(offset: number): Promise<Tooltip | null> {
    const { doc } = this.view.state;
    const found = await ask('hover', this.currentJob(), positionOf(doc, offset));
    if (!found) return null;
    const remarks = [found.comment, found.placement && `${found.target}: ${found.placement}`];
    const dom = make(
      'div',
      make('code', found.code),
      ...remarks.filter(Boolean).map((text) => make('p', text)),
    );
    dom.className = 'hover';
    const { start, end } = found.range;
    return {
      pos: offsetOf(doc, start),
      end: offsetOf(doc, end),
      above: true,
      create: () => ({ dom }),
    };
  }

  /** Hover, for those who have no mouse. */
  private async showHint(): Promise<void> {
    const { doc, selection } = this.view.state;
    const [job, at] = [this.currentJob(), positionOf(doc, selection.main.head)];
    const [name, signature] = await Promise.all([ask('hover', job, at), ask('signature', job, at)]);
    if (name)
      this.hint.replaceChildren(
        [name.code, name.placement, name.comment].filter(Boolean).join(' · '),
      );
    else this.hint.replaceChildren(...(signature ? spellSignature(signature) : []));
  }

  /** They must be those of the present text. */
  showProblems(problems: Problem[]): void {
    const { view } = this;
    const { doc } = view.state;
    // One in a built-in header is shown where the source led to it.
    const placeOf = (problem: Problem): Problem['range'] | undefined =>
      [problem, ...problem.notes].find(({ range }) => range.path === PATH)?.range;

    const marks = problems.flatMap((problem) => {
      const range = placeOf(problem);
      if (!range) return [];
      const message = [problem, ...problem.notes].map(({ message }) => message).join('\n');
      const severity = problem.severity === 'note' ? ('info' as const) : problem.severity;
      return { from: offsetOf(doc, range.start), to: offsetOf(doc, range.end), severity, message };
    });
    view.dispatch(setDiagnostics(view.state, marks));

    const rows = problems.map((problem) => {
      const start = placeOf(problem)?.start;
      const label = make(
        'span',
        `${start ? `${start.line}:${start.column} ` : ''}${problem.severity}: `,
      );
      label.className = problem.severity;
      const button = make('button', label, problem.message);
      button.addEventListener('click', () => {
        if (start)
          view.dispatch({
            selection: { anchor: offsetOf(view.state.doc, start) },
            scrollIntoView: true,
          });
        (start ? view : byId('flags', HTMLInputElement)).focus();
      });
      return make('li', button);
    });
    byId('problems', HTMLElement).replaceChildren(...rows);
  }
}
