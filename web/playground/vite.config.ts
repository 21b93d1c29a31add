import { defineConfig } from 'vite';

export default defineConfig({
  base: './', // so that it can be put in any folder of any server
  worker: { format: 'es' },
  build: { target: 'es2022', license: { fileName: 'licences.md' }, chunkSizeWarningLimit: 600 },
});
