// Colours for each kind of text.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { simpleMode, type Rule } from '@codemirror/legacy-modes/mode/simple-mode';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';

const anyOf = (words: string): RegExp =>
  new RegExp(`(?:${words.trim().split(/\s+/).join('|')})\\b`);

const literals: Rule[] = [
  { regex: /"(?:[^\\"]|\\.)*"?/, token: 'string' },
  { regex: /(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)[fhilu]*/i, token: 'number' },
];

// A simple mode has no token for a function's name, so that of a label stands for it.
function likeC(rules: Rule[]): Extension {
  return StreamLanguage.define(
    simpleMode({
      start: [
        { regex: /\/\/.*/, token: 'comment' },
        { regex: /\/\*/, token: 'comment', next: 'comment' },
        ...rules,
        ...literals,
        { regex: /\w+(?=\()/, token: 'labelName' },
        { regex: /\w+/, token: 'variableName' },
        { regex: /[{(]/, indent: true },
        { regex: /[})]/, dedent: true },
      ],
      comment: [
        { regex: /.*?\*\//, token: 'comment', next: 'start' },
        { regex: /.+/, token: 'comment' },
      ],
      languageData: {
        commentTokens: { line: '//', block: { open: '/*', close: '*/' } },
        indentOnInput: /^\s*\}$/,
      },
    }),
  );
}

function listing(rules: Rule[]): Extension {
  const start = [{ regex: /;.*/, token: 'comment' }, ...rules, ...literals, { regex: /\w+/ }];
  return StreamLanguage.define(simpleMode({ start }));
}

export const languages = {
  hlsl: likeC([
    { regex: /#\s*\w+/, token: 'keyword' },
    {
      regex: anyOf(`break case cbuffer centroid class column_major const continue default discard do
        else enum export for groupshared if in inline inout linear namespace nointerpolation
        noperspective operator out packoffset precise register return row_major sizeof static struct
        switch tbuffer template this typedef typename uniform unorm snorm using while`),
      token: 'keyword',
    },
    { regex: anyOf('true false SV_\\w+'), token: 'number' },
    {
      regex:
        anyOf(`(?:bool|u?int|half|float|double|min1[026][a-z]+)(?:\\d\\d_t)?(?:[1-4](?:x[1-4])?)?
        void vector matrix (?:RW)?Texture(?:[123]D|Cube)\\w* Sampler(?:Comparison)?State
        (?:RW|Append|Consume)?(?:Structured|ByteAddress|Constant)?Buffer`),
      token: 'typeName',
    },
  ]),
  wgsl: likeC([
    { regex: /@\w+/, token: 'keyword' },
    {
      regex:
        anyOf(`alias break case const continue continuing default diagnostic discard else enable
        fn for if let loop override requires return struct switch var while`),
      token: 'keyword',
    },
    { regex: anyOf('true false'), token: 'number' },
    {
      regex: anyOf(`bool [fiu]32 f16 (?:vec[234]|mat[234]x[234])[fhiu]? array atomic ptr
        sampler(?:_comparison)? texture_\\w+`),
      token: 'typeName',
    },
  ]),
  spirv: listing([
    { regex: /Op\w+/, token: 'keyword' },
    { regex: /%\w+/, token: 'typeName' },
  ]),
  dxil: listing([
    { regex: /@[\w.]+/, token: 'labelName' },
    { regex: /[%!][\w.]+/, token: 'variableName' },
    { regex: anyOf('void half float double i\\d+ label'), token: 'typeName' },
    { regex: /[a-z]\w*/, token: 'keyword' },
  ]),
  json: listing([
    { regex: /"\w+"(?=:)/, token: 'typeName' },
    { regex: anyOf('true false null'), token: 'number' },
  ]),
};

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, color: 'var(--keyword)' },
    { tag: tags.typeName, color: 'var(--type)' },
    { tag: tags.number, color: 'var(--number)' },
    { tag: tags.string, color: 'var(--good)' },
    { tag: tags.labelName, color: 'var(--call)' },
    { tag: tags.comment, color: 'var(--muted)' },
  ]),
);
