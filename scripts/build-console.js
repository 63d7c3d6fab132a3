import { readFileSync } from 'node:fs';
import { build } from 'esbuild';

await build({
  entryPoints: ['main.tsx', 'style.css', 'index.html', 'icon.svg'].map((name) => `console/${name}`),
  outdir: 'dist/console',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  footer: { js: `/*! Includes Preact.\n${readFileSync('node_modules/preact/LICENSE', 'utf8')}*/` },
});
