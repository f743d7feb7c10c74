import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';

const doc = schema.node('doc', null, ['old one', 'old two'].map((text) => schema.node('paragraph', null, schema.text(text))));
const view = new EditorView(document.getElementById('editor'), { state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }) });
window.model = () => view.state.doc.textBetween(0, view.state.doc.content.size, '\n');
