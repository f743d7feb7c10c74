// Run from the repository's root: npm --prefix .ci run lint
import js from '@eslint/js';
import globals from 'globals';

// Scripts that are embedded in the binary and run in a browser.
const pageScripts = ['interp/**/*.js', 'stdlib/**/*.js'];

export default [
  { ignores: ['**/node_modules/', '**/testdata/', '**/.seq/', 'dist/'] },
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
  {
    // These files share one scope, and Go calls into them. ESLint sees one file at a time, so
    // tsc, which sees them together, is what finds an undefined name.
    files: pageScripts,
    languageOptions: { sourceType: 'script', globals: globals.browser },
    rules: {
      'no-undef': 'off',
      // They run inside a function, so a name of theirs replaces no global.
      'no-redeclare': ['error', { builtinGlobals: false }],
      'no-unused-vars': ['error', { vars: 'local' }],
    },
  },
];
