// Views describe a page with `el`, and `patch` changes only what differs. So an input keeps its text
// and its caret, and a button outlives the redraw that happens under a finger.
// Text only ever enters the page as text nodes.

export function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  node.handlers = {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node[name] = node.handlers[name] = value;
    else if (name === "key" || name === "owned") node[name] = value;
    else if (value === true) node.setAttribute(name, "");
    else if (value || value === 0) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

// For the elements that are always in the page.
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

// A child is known by its key or id, or else by its kind and its place among its like.
function byKey(parent) {
  const found = new Map();
  for (const child of parent.childNodes) {
    const kind = `${child.nodeName} ${child.key ?? (child.id || child.className)}`;
    let number = 0;
    while (found.has(`${kind} ${number}`)) number += 1;
    found.set(`${kind} ${number}`, child);
  }
  return found;
}

// What somebody is typing in is theirs, unless `overrule`: Back must also take back the text.
export function patch(node, wanted, overrule) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return;
  }
  if (wanted.owned) return; // It fills itself in.
  const { value, checked } = wanted;
  for (const { name } of [...node.attributes]) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  for (const name of Object.keys({ ...node.handlers, ...wanted.handlers })) node[name] = wanted.handlers[name] ?? null;
  node.handlers = wanted.handlers;
  const isTyped = node === document.activeElement && !overrule;
  if (isTyped && node.nodeName === "SELECT") return;
  const [before, after] = [byKey(node), byKey(wanted)];
  for (const [key, child] of before) if (!after.has(key)) child.remove();
  let next = node.firstChild;
  for (const [key, child] of after) {
    const kept = before.get(key);
    if (kept) patch(kept, child, overrule);
    if (kept === next) next = next.nextSibling;
    else node.insertBefore(kept ?? child, next);
  }
  if (node.matches("input:not([type=file]), select, textarea") && !isTyped) {
    if (node.value !== value) node.value = value;
    node.checked = checked;
  }
}
