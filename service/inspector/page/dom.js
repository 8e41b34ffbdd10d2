// Building and updating elements. Text only ever becomes text nodes, never markup.

/** @typedef {Node | string} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} name A tag, with any classes: "td.number". @param {...Child} children */
export function el(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  if (classes.length > 0) element.classList.add(...classes);
  element.append(...children);
  return element;
}

/**
 * A button that selects it.
 * @param {'entity' | 'connection'} kind
 * @param {string} id
 */
export function idButton(kind, id) {
  const button = el('button.id', id);
  button.dataset[kind] = id;
  return button;
}

/** @param {import('./words.js').Look} look */
export function swatch(look) {
  const span = el('span.swatch', look.glyph);
  span.style.color = look.colour;
  span.setAttribute('aria-hidden', 'true');
  return span;
}

/**
 * Columns from `firstNumber` on are set to the right.
 * @param {string[]} heads
 * @param {Child[][]} rows
 * @param {number} firstNumber
 */
export function table(heads, rows, firstNumber) {
  /** @param {string} tag @param {Child[]} cells */
  const row = (tag, cells) =>
    el('tr', ...cells.map((cell, i) => el(i < firstNumber ? tag : `${tag}.number`, cell)));
  return el('table', row('th', heads), ...rows.map((cells) => row('td', cells)));
}

/** @param {Element} old @param {Element} fresh */
function isSameKind(old, fresh) {
  /** @param {Element} element */
  const signature = (element) => [...element.attributes]
      .filter(({name}) => name !== 'open').map(({name, value}) => `${name}=${value}`).join();
  return old.tagName === fresh.tagName && signature(old) === signature(fresh);
}

/**
 * Makes `parent` hold `children`, but keeps the nodes that match, and so the focus, any selected
 * text, and a click that is under way.
 * @param {Node} parent
 * @param {Node[]} children
 */
export function patch(parent, children) {
  children.forEach((fresh, i) => {
    const old = parent.childNodes[i];
    if (!old) {
      parent.appendChild(fresh);
    } else if (old instanceof Text && fresh instanceof Text) {
      if (old.data !== fresh.data) old.data = fresh.data;
    } else if (old instanceof Element && fresh instanceof Element && isSameKind(old, fresh)) {
      patch(old, [...fresh.childNodes]);
    } else {
      parent.replaceChild(fresh, old);
    }
  });
  while (parent.childNodes.length > children.length) parent.childNodes[children.length].remove();
}

/** @param {string} id @param {string} text */
export const setText = (id, text) => patch(byId(id), [new Text(text)]);

/**
 * Clears a canvas and fits it to its box. The context then draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  context.textBaseline = 'middle';
  return context;
}
