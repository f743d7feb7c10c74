// Giving files to a file input.

/** @param {Element | null} el @returns {el is HTMLInputElement} */
function isFileInput(el) {
  return el instanceof HTMLInputElement && el.type === 'file';
}

/** Listens for the files' arrival at an input. Pages hide theirs as a rule, so it need not be rendered. @param {HTMLInputElement} input @param {Plan} plan */
function armUpload(input, plan) {
  const names = plan.options ?? [];
  if (names.length > 1 && !input.multiple && !input.webkitdirectory) throw namedError('BadArgs', `${describe(input)} takes one file, and ${names.length} were given`);
  const shown = (/** @type {Element} */ el) => [...(/** @type {HTMLInputElement} */ (el).files ?? [])].map((file) => file.name).join(', ');
  const wanted = names.join(', ');
  const holds = (/** @type {Element} */ el) => shown(el) === wanted || (input.webkitdirectory && shown(el) !== '');
  // The browser sends cancel for the files that the input holds already. A page often empties the input once it has them.
  const armed = arm({ ...plan, gesture: 'script', proof: ['input', 'change', 'cancel'] }, null, input, [input]);
  armed.expected = { ...expectation(input, wanted, shown, holds), fleeting: true };
}

/** Arms a file input, or says that the target is something else, which may open a chooser. @param {Links} links @param {Plan} plan */
function aimUpload(links, plan) {
  const { seen, elements } = lookUp(links, plan.strict);
  if (!elements?.length) return seen;
  const input = controlOf(elements[0]);
  if (!isFileInput(input)) return seen;
  if (isDisabled(input)) return { ...seen, ...obstacle(input, 'is disabled') };
  armUpload(input, plan);
  return { ...seen, byScript: true };
}

function attemptTarget() {
  return attempt?.target;
}

/** Hands over the files' content, for a browser that cannot read our disk. @param {number} id @param {{name: string, type: string, data: string}[]} files */
function setFileContents(id, files) {
  const { target, expected } = attemptWith(id);
  if (!isFileInput(target) || !expected) return;
  const transfer = new DataTransfer();
  for (const { name, type, data } of files) {
    transfer.items.add(new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name, { type }));
  }
  expected.set = () => void (target.files = transfer.files);
  setByScript(id);
}
