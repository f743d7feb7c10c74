// Run from the repository's root: npm --prefix .ci run lint
import js from '@eslint/js';
import globals from 'globals';

// Scripts that are embedded in the binary and run in a browser.
const pageScripts = ['interp/**/*.js', 'stdlib/**/*.js'];

export default [
  { ignores: ['**/node_modules/', '**/testdata/', '**/.seq/', 'dist/', 'interp/page/bundles/'] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-var': 'error',
      'prefer-const': 'error',
      'no-throw-literal': 'error',
    },
  },
  {
    ignores: pageScripts,
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  { files: pageScripts, languageOptions: { globals: globals.browser } },
  {
    // These run in a page's own world, where Go calls their functions and declares their arguments.
    files: ['**/mainworld/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }] },
  },
];
