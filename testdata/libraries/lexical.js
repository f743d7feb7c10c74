import { registerRichText } from '@lexical/rich-text';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';

const editor = createEditor({ onError: reportError });
const root = document.getElementById('editor');
root.contentEditable = 'true';
editor.setRootElement(root);
registerRichText(editor);
editor.update(() => $getRoot().append(...['old one', 'old two'].map((text) => $createParagraphNode().append($createTextNode(text)))));
window.model = () => editor.read(() => $getRoot().getChildren().map((block) => block.getTextContent()).join('\n'));
