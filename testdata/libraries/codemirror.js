import { javascript } from '@codemirror/lang-javascript';
import { placeholder } from '@codemirror/view';
import { basicSetup, EditorView } from 'codemirror';

const view = new EditorView({
  doc: 'old line\n'.repeat(300),
  extensions: [basicSetup, javascript(), placeholder('Write')],
  parent: document.getElementById('editor'),
});
window.model = () => view.state.doc.toString();
