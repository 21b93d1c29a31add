// For all the TypeScript and JavaScript in the project: lint.sh runs it from the root.
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser, Deno: 'readonly' } } },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.strict],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    files: ['web/{src,playground}/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }] },
  },
);
