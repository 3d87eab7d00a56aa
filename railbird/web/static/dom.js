// Elements from plain calls. Strings only ever become text, never markup.

export const byId = (id) => document.getElementById(id);

/** `h("button.primary", { onclick }, "Save")`. Children that are false or null are left out. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...present(children));
  const { dataset, style, ...plain } = properties;
  Object.assign(element.dataset, dataset);
  for (const [name, value] of Object.entries(style ?? {})) {
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.style[name] = value;
  }
  return Object.assign(element, plain);
}

/** Replace the children, and keep the keyboard on the element of the same id. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.id;
  parent.replaceChildren(...present(children));
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

export const button = (text, onclick, properties = {}) =>
  h("button", { type: "button", id: `do-${text}`, onclick, ...properties }, text);

export const tick = (text, checked, onchange) =>
  h("label.tick", {},
    h("input", { type: "checkbox", id: `tick-${text}`, checked, onchange: (event) => onchange(event.target.checked) }),
    text);

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);
